package dev.cohort.contractor.executive;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.Event.Kind;
import dev.cohort.contractor.program.Header;
import dev.cohort.contractor.program.JvmProbe;
import dev.cohort.contractor.program.Wish;
import dev.cohort.contractor.program.Work;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Needs;
import dev.cohort.contractor.queue.Order;
import dev.cohort.contractor.queue.Role;
import dev.cohort.contractor.wire.Home;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.mpi.control.Starter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Turns a submission into a stored job, or refuses it. */
final class Intake {
  private static final long HANDOVER_MILLIS = 60_000;
  private static final Role[] FIRST_ROLES = {Role.SENDER, Role.KEEPER, Role.SLURM};

  private final Hub hub;
  private final SlurmJobs slurm;
  private final Admission admission;
  private long lastPlace;

  Intake(Hub hub, SlurmJobs slurm) {
    this.hub = hub;
    this.slurm = slurm;
    admission = new Admission(hub);
  }

  void submit(Request.Submit submit) throws IOException, InterruptedException {
    if (hub.find(submit.id(), FIRST_ROLES) == null) {
      queue(submit);
    }
    hub.release();
    // The client may switch its machine off as soon as it has the id.
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(HANDOVER_MILLIS);
    while (isStillOurs(submit.id()) && deadline - System.nanoTime() > 0) {
      CompletableFuture<Boolean> change = hub.nextChange(submit.id());
      if (isStillOurs(submit.id())) {
        Threads.awaitAtMost(change, HANDOVER_MILLIS);
      }
    }
  }

  private void queue(Request.Submit submit) throws IOException {
    Wish wish = submit.wish();
    Header header =
        wish.installed()
            ? admission.describe(wish)
            : Header.of(wish.first().program(), Path.of(wish.folder()));
    List<String> nodes = admission.nodesOf(wish, header.nodes());
    Draft draft = new Draft(submit, header);
    Needs needs = draft.needs();
    if (!wish.slurm()) {
      admission.admit(needs, nodes, wish.ssh(), draft::misfit);
    }
    // Other machines' JVMs may know other options.
    if (wish.slurm() || nodes.stream().anyMatch(hub::isHere)) {
      JvmProbe.check(header);
    }
    Work work = draft.pack(hub.home.depot());
    Map<String, String> own = new HashMap<>(submit.ownEnvironment());
    own.keySet().removeIf(name -> Starter.tellsRank(name) || name.equals(Home.VARIABLE));
    Order order = new Order(submit.id(), nextPlace(), needs, nodes, wish.ssh(), work);
    if (wish.slurm()) {
      Event submission = new Event(hub.now(), Kind.QUEUED, hub.name(), List.of(), "");
      slurm.submit(Entry.of(order, Role.SLURM, hub.name(), submission), own, draft::misfit);
    } else {
      hub.step(
          node -> {
            hub.store.keepEnvironment(order.id(), own);
            node.submit(order);
          });
    }
  }

  private synchronized long nextPlace() {
    lastPlace = Math.max(lastPlace + 1, TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis()));
    return lastPlace;
  }

  private boolean isStillOurs(String id) {
    Entry entry = hub.find(id, Role.SENDER);
    return entry != null && !entry.job().hasEnded() && !entry.hasArrived();
  }
}
