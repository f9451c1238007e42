package dev.cohort.contractor.executive;

import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.NodeStatus;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Node;
import dev.cohort.contractor.queue.Note;
import dev.cohort.contractor.queue.Role;
import dev.cohort.contractor.wire.Line;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.launcher.remote.Depot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Answers what clients and other nodes' executives say on the socket. */
final class Desk implements Line.Listener {
  private static final long CANCEL_MILLIS = 5000;

  private final Hub hub;
  private final Executive executive;
  private final SlurmJobs slurm;
  private final Intake intake;
  private final Outputs outputs;
  private final Pools pools;

  Desk(Hub hub, SlurmJobs slurm, Executive executive) {
    this.hub = hub;
    this.slurm = slurm;
    this.executive = executive;
    intake = new Intake(hub, slurm);
    outputs = new Outputs(hub);
    pools = new Pools(hub);
  }

  @Override
  public void hear(Line line, Object note) {
    executive.noteUse();
    if (note instanceof Request.Agent agent) {
      hub.links.useAgent(agent.socket());
      return;
    }
    if (note instanceof Note.Ask) {
      hub.release();
    }
    hub.step(node -> node.receive(line, (Note) note));
  }

  @Override
  public Object serve(Request<?> request) throws IOException, InterruptedException {
    executive.noteUse();
    return switch (request) {
      case Request.Submit submit -> {
        intake.submit(submit);
        yield true;
      }
      case Request.Find find -> find.awaitsEnd() ? endOf(find.id()) : recordOf(find.id());
      case Request.ListJobs list -> new Request.Jobs(jobsSince(list.since()));
      case Request.Cancel cancel -> cancel(cancel.id());
      case Request.Forget forget -> new Housekeeping(hub).forget(forget.ids());
      case Request.Read read -> outputs.read(read);
      case Request.Fetch fetch -> outputs.fetch(fetch);
      case Request.Post post -> pools.post(post);
      case Request.Survey survey -> new Request.Nodes(new Census(hub).take(survey));
      case Request.Status _ -> hub.ask(Node::status);
      case Request.Start start -> start(start.processors());
      case Request.Stop _ -> new Request.Jobs(executive.stop());
      case Request.Identify _ -> hub.ask(_ -> hub.store.identity());
      case Request.Misfit misfit -> hub.ask(node -> node.misfit(misfit.needs()));
      case Request.Describe describe -> hub.home.headerOf(describe.contractor());
      case Request.Lacks lacks -> hub.home.depot().lacks(lacks.item());
      case Request.Stage stage -> stage(stage);
      case Request.Service _ -> Line.Listener.super.serve(request);
    };
  }

  private JobRecord recordOf(String id) throws InterruptedException {
    if (!hub.latest(id).job().hasEnded()) {
      catchUp();
    }
    return hub.ask(node -> node.show(hub.latest(id)));
  }

  private CompletableFuture<JobRecord> endOf(String id) {
    return hub.ask(
        _ -> {
          JobRecord job = hub.latest(id).job();
          return job.hasEnded()
              ? CompletableFuture.completedFuture(job)
              : hub.nextChange(id).thenCompose(_ -> endOf(id));
        });
  }

  private List<JobRecord> jobsSince(Instant time) throws InterruptedException {
    catchUp();
    Map<String, Entry> latest = new LinkedHashMap<>();
    for (Entry entry : hub.ask(_ -> hub.store.since(time))) {
      latest.merge(entry.id(), entry, (a, b) -> a.role().compareTo(b.role()) > 0 ? a : b);
    }
    return hub.ask(node -> latest.values().stream().map(node::show).toList());
  }

  private void catchUp() throws InterruptedException {
    slurm.look();
    hub.links.catchUp();
  }

  private JobRecord cancel(String id) throws InterruptedException {
    Entry entry = hub.latest(id);
    if (entry.role() == Role.SLURM) {
      slurm.cancel(id);
    } else {
      hub.step(node -> node.cancel(id));
    }
    Threads.awaitAtMost(endOf(id), CANCEL_MILLIS);
    return hub.ask(node -> node.show(hub.latest(id)));
  }

  private NodeStatus start(int processors) {
    if (processors != Request.Start.UNCHANGED) {
      hub.declare(processors);
    }
    hub.release();
    return hub.ask(Node::status);
  }

  private boolean stage(Request.Stage stage) throws IOException {
    Depot depot = hub.home.depot();
    Path part = depot.scratch(UUID.fromString(stage.transfer()));
    if (stage.bytes().length == 0) {
      depot.add(stage.item(), part);
    } else {
      Files.write(part, stage.bytes(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
    return true;
  }
}
