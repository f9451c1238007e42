package dev.cohort.omp.cluster;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Op;
import dev.cohort.omp.cluster.Manager.Request;
import dev.cohort.omp.cluster.guard.Guarded;
import dev.cohort.omp.cluster.guard.GuardingLoader;
import dev.cohort.omp.cluster.guard.Guards;
import dev.cohort.omp.cluster.guard.Ranges;
import dev.cohort.omp.cluster.page.Pages;
import dev.cohort.omp.cluster.wire.Post;
import dev.cohort.omp.cluster.wire.Stats.Count;
import dev.cohort.omp.runtime.Member;
import dev.cohort.omp.runtime.Nodes;
import dev.cohort.omp.runtime.Reduction;
import dev.cohort.omp.runtime.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One rank as a node. It puts the parts together, and answers the guards and the teams. */
final class Node implements Guarded, Nodes {
  /** If this property is false, every {@code critical}, {@code atomic} and single takes a lock. */
  static final String COLLECTIVES = "cohort.omp.collectives";

  /** If this property is true, the master prints what the nodes have counted. */
  static final String STATS = "cohort.omp.stats";

  /** The sequential program. */
  interface Main {
    void run() throws Throwable;
  }

  private final Comm comm;
  private final Runnable atEnd;
  private final Post post;
  private final Memory memory;
  private final Output output;
  private final Tallies tallies;
  private final Locks locks;
  private final Meetings meetings;
  private final Watch watch;
  private final Regions regions;
  private final Thread clerk =
      Thread.ofPlatform().daemon().name("omp-clerk").unstarted(this::clerk);
  private final ThreadLocal<boolean[]> onlyUpdates = ThreadLocal.withInitial(() -> new boolean[1]);
  private final AtomicBoolean ended = new AtomicBoolean();

  /** Makes a node that finds the program through a loader, and does something as it ends. */
  Node(Comm world, ClassLoader classPath, Runnable atEnd) {
    this.atEnd = atEnd;
    comm = world.duplicate();
    post = new Post(comm);
    GuardingLoader loader = new GuardingLoader(classPath);
    memory = new Memory(post, loader);
    output = new Output(post);
    tallies = new Tallies(memory, () -> LockSupport.unpark(clerk));
    locks = new Locks(memory, tallies, output);
    meetings = new Meetings(memory, tallies, locks);
    watch = new Watch(memory, loader);
    regions = new Regions(memory, meetings, locks, output, watch);
    Manager.serve(post);
  }

  static boolean usesCollectives() {
    return !"false".equals(System.getProperty(COLLECTIVES));
  }

  void relayOutput() {
    if (post.node != 0) {
      output.relay();
    }
  }

  /** Runs the program if this is the master, and else serves its regions. */
  void run(Main main) throws Throwable {
    Guards.install(this);
    Member.join(this);
    clerk.start();
    try {
      if (post.node == 0) {
        Member master = Member.current();
        int each = master.settings().threads().getFirst();
        master.settings(
            master.settings().withThreads(Math.min(Settings.MOST_THREADS, each * post.nodes)));
        master.lead(regions);
        main.run();
      } else {
        regions.serve();
      }
      end();
    } finally {
      post.stop();
    }
  }

  private void clerk() {
    try {
      post.clerk(
          () -> {
            output.print();
            tallies.settleIfAsked();
          });
    } catch (MpiException jobHasEnded) {
      post.stop();
    } catch (RuntimeException | Error e) {
      throw post.abort(1, "node " + post.node + " failed to serve another: " + Failures.trace(e));
    }
  }

  private void end() {
    if (ended.getAndSet(true)) {
      return;
    }
    if (post.node == 0) {
      watch.prepareEnd();
      meetings.stop();
    }
    post.close();
    output.print();
    long[] counts = post.stats.toArray();
    comm.reduce(Buf.of(counts), Op.SUM, 0);
    if (post.node == 0) {
      report(post.nodes, counts, watch.loader.costlyLines());
    }
    comm.close();
    atEnd.run();
  }

  /** Prints what all nodes have counted, if the user has asked for it. */
  static void report(int nodes, long[] counts, List<String> costlyLines) {
    if (!Boolean.getBoolean(STATS)) {
      return;
    }
    StringBuilder text = new StringBuilder("omp: " + nodes + (nodes == 1 ? " node\n" : " nodes\n"));
    Count[] names = Count.values();
    for (int i = 0; i < names.length; i++) {
      String name = names[i].name().toLowerCase(Locale.ROOT).replace('_', ' ');
      text.append(String.format(Locale.ROOT, "  %-14s %d\n", name, counts[i]));
    }
    for (String line : costlyLines) {
      text.append("  guard on each access at ").append(line).append('\n');
    }
    System.out.flush();
    System.err.print(text);
  }

  @Override
  public Pages pages() {
    return memory.pages;
  }

  @Override
  public ClassLoader loader() {
    return watch.loader;
  }

  @Override
  public void hear(Deed deed, String where) {
    watch.hear(deed, where);
  }

  @Override
  public void exit(int status) {
    if (memory.inRegion) {
      output.print();
      throw post.abort(status, "System.exit(" + status + ") in a parallel region");
    }
    end();
  }

  @Override
  public void requirePrivate(Object object, String use) {
    watch.requirePrivate(object, use);
  }

  @Override
  public void requirePresent(Object holder, @Nullable String field) {
    if (memory.replicas.mayBeAbsent(field)) {
      memory.run(() -> memory.replicas.requirePresent(holder, field));
    }
  }

  @Override
  public @Nullable Map<String, @Nullable Object> initialising(Class<?> type) {
    return watch.initialising(type);
  }

  @Override
  public void initialised(Class<?> type) {
    watch.initialised(type);
  }

  @Override
  public void onlyUpdates(boolean only) {
    onlyUpdates.get()[0] = only;
  }

  @Override
  public void touch(
      Object holder,
      Class<?> declarer,
      @Nullable String field,
      int index,
      @Nullable Reduction operator) {
    tallies.touch(holder, declarer, field, index, operator);
  }

  @Override
  public void factor(long bits) {
    tallies.factor(bits);
  }

  @Override
  public void acquire(Object name) {
    boolean[] only = onlyUpdates.get();
    boolean mayTally = only[0];
    only[0] = false;
    if (!mayTally || !tallies.enter()) {
      locks.acquire(Request.LOCK, key(name), 0);
    }
  }

  @Override
  public boolean tryAcquire(Object name) {
    return locks.acquire(Request.TRY_LOCK, key(name), 0);
  }

  @Override
  public void release(Object name) {
    if (!tallies.leave()) {
      locks.release(Request.UNLOCK, key(name), 0);
    }
  }

  private static String key(Object name) {
    return name.getClass().getSimpleName() + name;
  }

  @Override
  public void flush() {
    locks.flush();
  }

  @Override
  public void reading(Object array) {
    Guards.useToRead(array, Ranges.ALL);
  }

  @Override
  public boolean updating(Object array) {
    if (regions.reducing
        && post.node != 0
        && memory.compute(() -> memory.replicas.isShared(array))) {
      return false;
    }
    Guards.useToWrite(array, Ranges.ALL);
    return true;
  }

  @Override
  public void keeps(Object cell) {
    watch.keeps(cell);
  }
}
