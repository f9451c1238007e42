package dev.cohort.omp.runtime;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one node that run a region. The thread that started it keeps it for its next
 * region of that size. An exception ends a team for good, so its counters never need repair.
 */
final class Team {
  private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

  /** In a larger team, threads that watched the counter would slow those that still arrive. */
  private static final int MOST_ON_ONE_LINE = 4;

  /** Set before any team is made, if this process is one of several nodes. */
  static Nodes ofProcess = Nodes.ALONE;

  final @Nullable Member parent;
  final Nodes nodes;

  /** The nodes whose locks and memory every team of this process uses, in a region or not. */
  final Nodes outermost = ofProcess;

  final Member[] members;

  /** The number of threads on all nodes. */
  final int size;

  final int level;
  final int activeLevel;

  /** Whether a thread that waits would keep another from its processor. */
  final boolean crowded;

  final Gate gate = Gate.padded();

  /** Where waiters see a barrier's last arrival. */
  final Gate opened;

  final Partials totals = new Partials();
  final Partials[] partials;
  final Thread master = Thread.currentThread();

  /** The settings with which the members begin a region. */
  Settings settings;

  volatile boolean hasTasks;
  volatile boolean ended;
  private volatile boolean hasSleepers;
  private volatile @Nullable Throwable failure;
  private final CountDownLatch workers;

  Team(@Nullable Member parent, int threads, Nodes nodes, Settings settings) {
    this.parent = parent;
    this.nodes = nodes;
    this.settings = settings;
    size = nodes.threads(threads);
    level = parent == null ? 0 : parent.level() + 1;
    activeLevel = (parent == null ? 0 : parent.activeLevel()) + (size > 1 ? 1 : 0);
    crowded = threads > PROCESSORS || activeLevel > 1;
    opened = threads <= MOST_ON_ONE_LINE ? gate : Gate.padded();
    workers = new CountDownLatch(threads - 1);
    members = new Member[threads];
    partials = new Partials[threads];
    Shares shares = new Shares(0, new LocalShare());
    for (int i = 0; i < threads; i++) {
      partials[i] = new Partials();
      members[i] = new Member(this, i, shares);
    }
    members[0].thread = master;
  }

  /** Runs a region, with the calling thread as the first member. */
  Partials run(Region region, Settings inherited) {
    if (settings != inherited) {
      settings = inherited;
    }
    Member leader = members[0];
    long forks = leader.regions + 1;
    gate.region = region;
    gate.forks = forks;
    wake();
    try {
      leader.run(region);
      for (int round = 0; gate.finishes < forks * members.length; ) {
        round = leader.idle(round);
      }
      requireAlive();
    } catch (Throwable e) {
      fail(e);
      throw rethrowFailure();
    }
    totals.collect(partials);
    return totals;
  }

  /** Runs a member's part of each region until the team ends. */
  void serve(Member member) {
    Member.Seat seat = Member.seat();
    Member before = seat.member;
    seat.member = member;
    member.thread = Thread.currentThread();
    try {
      while (true) {
        for (int round = 0; gate.forks == member.regions; ) {
          round = member.idle(round);
        }
        member.run(gate.region);
      }
    } catch (Throwable e) {
      fail(e);
    } finally {
      seat.member = before;
      workers.countDown();
    }
  }

  /** Counts an arrival, and lets the waiters go if it is the one that they wait for. */
  void arrive(long awaited) {
    if (gate.arrive() == awaited) {
      if (opened != gate) {
        opened.arrivals = awaited;
      }
      wake();
    }
  }

  /** Sends the workers away. */
  void end() {
    ended = true;
    wake();
  }

  /** Ends the team, and keeps the first exception for the master. */
  void fail(Throwable cause) {
    boolean first;
    synchronized (this) {
      first = failure == null && !(cause instanceof Cancelled && ended);
      if (first) {
        failure = cause;
      }
    }
    end();
    if (first) {
      nodes.cancel(cause);
    }
  }

  void requireAlive() {
    if (ended) {
      throw new Cancelled();
    }
  }

  /** Has the next {@link #wake} unpark the caller, who must look once more before it parks. */
  void expectSleeper() {
    hasSleepers = true;
  }

  /** Follows each volatile write that a member may be waiting for. */
  void wake() {
    if (hasSleepers) {
      hasSleepers = false;
      for (Member member : members) {
        LockSupport.unpark(member.thread);
      }
    }
  }

  /** No thread may still be in the region when the master goes on. */
  private Error rethrowFailure() {
    boolean interrupted = false;
    while (workers.getCount() > 0) {
      try {
        workers.await();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      master.interrupt();
    }
    Throwable cause = failure;
    return Team.<Error>unchecked(cause == null ? new Cancelled() : withCallers(cause));
  }

  /** A worker's stack ends in its pool. The user wants the calls that led to the region there. */
  private static Throwable withCallers(Throwable cause) {
    List<StackTraceElement> frames = List.of(cause.getStackTrace());
    List<StackTraceElement> own =
        frames.stream().takeWhile(frame -> !isOf(frame, "serve")).toList();
    if (own.size() < frames.size()) {
      Stream<StackTraceElement> callers =
          Stream.of(Thread.currentThread().getStackTrace()).dropWhile(frame -> !isOf(frame, "run"));
      cause.setStackTrace(Stream.concat(own.stream(), callers).toArray(StackTraceElement[]::new));
    }
    return cause;
  }

  private static boolean isOf(StackTraceElement frame, String method) {
    return frame.getClassName().equals(Team.class.getName())
        && frame.getMethodName().equals(method);
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <E extends Throwable> E unchecked(Throwable cause) throws E {
    throw (E) cause;
  }
}
