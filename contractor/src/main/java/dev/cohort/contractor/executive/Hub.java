package dev.cohort.contractor.executive;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.program.Header;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Key;
import dev.cohort.contractor.queue.Machine;
import dev.cohort.contractor.queue.Node;
import dev.cohort.contractor.queue.Peer;
import dev.cohort.contractor.queue.Role;
import dev.cohort.contractor.queue.Surroundings;
import dev.cohort.contractor.wire.Home;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.Host;
import dev.cohort.launcher.host.Core;
import dev.cohort.launcher.remote.Shell;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The node and its store, behind the one lock that all threads take, and its real surroundings. */
final class Hub implements Surroundings {
  final Home home;
  final Store store;
  final Links links;

  private final Node node;
  private final Runs runs;
  private final List<Core> cores = Core.available();
  private final Map<String, Boolean> names = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<Boolean>> watched = new ConcurrentHashMap<>();
  private Machine machine;
  private boolean held = true;
  private boolean stopping;

  Hub(Home home, Store store) {
    this.home = home;
    this.store = store;
    machine = machineOf(store.processors());
    links = new Links(this);
    runs = new Runs(this);
    node = new Node(store, this, machine);
  }

  /** Looks at the node or the store. If the store fails, the executive must start afresh. */
  synchronized <T extends @Nullable Object> T ask(Function<Node, T> question) {
    try {
      return question.apply(node);
    } catch (Database.Failure e) {
      System.err.println(Instant.now() + " " + e.getMessage());
      Runtime.getRuntime().halt(1);
      throw e;
    }
  }

  /** Changes them. */
  void step(Consumer<Node> step) {
    var _ =
        ask(
            locked -> {
              step.accept(locked);
              return true;
            });
  }

  /** Lets the queue go on. It is held back from a stop until the next new job or start. */
  synchronized void release() {
    if (held && !stopping) {
      held = false;
      boolean _ = home.stopped().toFile().delete();
      step(locked -> locked.hold(false));
    }
  }

  synchronized boolean isHeld() {
    return held;
  }

  /** Holds the queue back, ends the jobs that run here, and returns their records. */
  List<JobRecord> stop() throws InterruptedException {
    synchronized (this) {
      stopping = true;
      held = true;
      step(locked -> locked.hold(true));
    }
    return runs.endAll().stream().map(id -> latest(id).job()).toList();
  }

  synchronized void declare(int processors) {
    machine = machineOf(processors);
    step(
        locked -> {
          store.declareProcessors(processors);
          locked.resize(machine);
        });
  }

  /** Returns a job's entry in the last role that it has here, which knows the most. */
  Entry latest(String id) {
    Entry entry = find(id, Role.SLURM, Role.RUNNER, Role.KEEPER, Role.SENDER);
    if (entry == null) {
      throw new ContractorException("there is no job " + id + " on " + name());
    }
    return entry;
  }

  /** Returns a job's entry in the first of some roles that it has here. */
  @Nullable Entry find(String id, Role... roles) {
    for (Role role : roles) {
      Entry entry = ask(locked -> locked.find(new Key(id, role)));
      if (entry != null) {
        return entry;
      }
    }
    return null;
  }

  /** Returns a future of the next change to a job or a pool. Get it before looking. */
  CompletableFuture<Boolean> nextChange(String name) {
    return watched.computeIfAbsent(name, _ -> new CompletableFuture<>());
  }

  void announce(String name) {
    CompletableFuture<Boolean> change = watched.remove(name);
    if (change != null) {
      Threads.start(() -> change.complete(true));
    }
  }

  @Override
  public String name() {
    return Home.hostName();
  }

  @Override
  public boolean isHere(String name) {
    return names.computeIfAbsent(name, _ -> Shell.isThisHost(new Host(name, 1), Cluster.LOCAL));
  }

  @Override
  public boolean hasInstalled(String contractor) {
    return Header.installed(contractor, home.contractors()).isPresent();
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(System.currentTimeMillis());
  }

  @Override
  public long newToken() {
    return ThreadLocalRandom.current().nextLong();
  }

  @Override
  public void dial(Peer peer) {
    var _ = links.want(peer);
  }

  @Override
  public synchronized void start(Entry entry, List<Integer> processors) {
    runs.start(entry, machine.allot(processors), store.environmentOf(entry.order()));
  }

  @Override
  public void kill(String id) {
    runs.end(id);
  }

  @Override
  public void changed(Entry entry) {
    announce(entry.id());
  }

  private Machine machineOf(int declared) {
    int all = cores.isEmpty() ? Runtime.getRuntime().availableProcessors() : cores.size();
    return Machine.of(declared == Request.Start.ALL ? all : declared, cores);
  }
}
