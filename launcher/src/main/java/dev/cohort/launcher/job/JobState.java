package dev.cohort.launcher.job;

import dev.cohort.launcher.Outcome;
import dev.cohort.launcher.host.Orders;
import dev.cohort.launcher.host.Reports;
import dev.cohort.launcher.trace.Trace;
import dev.cohort.mpi.control.Failure;
import dev.cohort.mpi.diagnosis.Watch;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Hears what the ranks do, and decides when and how the job ends. The first failure counts. */
final class JobState implements Reports {
  private static final int TIMED_OUT = 124;
  private static final long INSPECTION_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final int SIGNALLED = 128;
  private static final Map<Integer, String> SIGNALS =
      Map.of(1, "HUP", 2, "INT", 4, "ILL", 6, "ABRT", 9, "KILL", 11, "SEGV", 15, "TERM");

  private final long start = System.nanoTime();
  private final Optional<Duration> timeout;
  private final CountDownLatch over = new CountDownLatch(1);
  private final Map<String, String> published = new HashMap<>();

  /** A program may run MPI several times over. These count, for each rank, how often it has. */
  private int[] begun = {};

  private int[] finished = {};
  private boolean[] exited = {};
  private volatile List<? extends Orders> hosts = List.of();
  private volatile Surveys surveys = new Surveys(0, hosts);
  private int busyHosts;
  private int hostsAtBarrier;
  private int mostBegun;
  private int running;
  private int lateStatus;
  private @Nullable Outcome failure;
  private volatile @Nullable Trace trace;

  JobState(Optional<Duration> timeout) {
    this.timeout = timeout;
  }

  /**
   * Learns the job's ranks and hosts, before any of them starts.
   *
   * @param busyHosts how many of the hosts have ranks
   */
  synchronized void expect(int ranks, List<? extends Orders> hosts, int busyHosts) {
    this.hosts = hosts;
    this.busyHosts = busyHosts;
    surveys = new Surveys(ranks, hosts);
    begun = new int[ranks];
    finished = new int[ranks];
    exited = new boolean[ranks];
    running = ranks;
  }

  Surveys surveys() {
    return surveys;
  }

  @Override
  public void started(int rank) {
    surveys.started(rank);
  }

  @Override
  public void answer(int survey, int rank, String text) {
    surveys.answer(survey, rank, text);
  }

  @Override
  public void inspect() {
    Runnable inspection =
        () -> {
          try {
            String picture = Watch.picture(surveys.take(true, INSPECTION_NANOS));
            hosts.forEach(host -> host.show(picture));
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        };
    Thread.ofPlatform().daemon().name("cohort-inspect").start(inspection);
  }

  /** Passes the ranks' recordings on to a trace. */
  void traceTo(@Nullable Trace trace) {
    this.trace = trace;
  }

  @Override
  public void trace(int rank, byte[] piece) {
    Objects.requireNonNull(trace).add(rank, piece);
  }

  @Override
  public void arrive(Map<String, String> values) {
    Map<String, String> all;
    synchronized (this) {
      published.putAll(values);
      if (++hostsAtBarrier < busyHosts) {
        return;
      }
      all = Map.copyOf(published);
      published.clear();
      hostsAtBarrier = 0;
    }
    for (Orders host : hosts) {
      host.release(all);
    }
  }

  @Override
  public synchronized void spoil(int status) {
    lateStatus = lateStatus == 0 ? status : lateStatus;
  }

  @Override
  public synchronized void begin(int rank) {
    if (++begun[rank] > mostBegun) {
      mostBegun = begun[rank];
      for (int other = 0; other < exited.length; other++) {
        checkEarlyExit(other);
      }
    }
  }

  @Override
  public synchronized void finish(int rank) {
    finished[rank]++;
  }

  @Override
  public synchronized void exit(int rank, int status, boolean chosen) {
    exited[rank] = true;
    surveys.exited(rank);
    String signal = SIGNALS.get(status - SIGNALLED);
    if (signal != null && !chosen) {
      blame(rank, status, "was killed by SIG" + signal + " (status " + status + ")");
    } else if (status != 0) {
      blame(rank, status, "exited with status " + status);
    }
    checkEarlyExit(rank);
    if (--running == 0) {
      over.countDown();
    }
  }

  @Override
  public synchronized void fail(int culprit, Failure cause) {
    if (failure == null) {
      OptionalInt rank = culprit == NOBODY ? OptionalInt.empty() : OptionalInt.of(culprit);
      failure = new Outcome(cause.status(), rank, cause.message());
    }
    over.countDown();
  }

  /** Ends the job with no message. Ctrl-C reaches the ranks too, and they are not to blame. */
  synchronized void cancel() {
    failure = new Outcome(SIGNALLED + 2, OptionalInt.empty(), "");
    over.countDown();
  }

  /** Ends all waiting, since the launcher is leaving the job. */
  void close() {
    over.countDown();
    surveys.close();
  }

  /** Waits for the job to succeed or fail, and tells whether it has. */
  boolean awaitEnd(long nanos) throws InterruptedException {
    if (timeout.isPresent()) {
      long left = TimeUnit.NANOSECONDS.convert(timeout.get()) - (System.nanoTime() - start);
      if (left < nanos && !over.await(left, TimeUnit.NANOSECONDS)) {
        String limit = timeout.get().toSeconds() + " s";
        fail(NOBODY, new Failure(TIMED_OUT, "the job has reached its time limit of " + limit));
      }
    }
    return over.await(nanos, TimeUnit.NANOSECONDS);
  }

  synchronized boolean hasFailed() {
    return failure != null;
  }

  synchronized Outcome outcome() {
    return failure != null ? failure : new Outcome(lateStatus, OptionalInt.empty(), "");
  }

  private void checkEarlyExit(int rank) {
    if (exited[rank] && finished[rank] < mostBegun) {
      String when =
          begun[rank] == mostBegun
              ? "before the end of Mpi.run or of a session, or without MPI.Finalize"
              : "without calling Mpi.run%s, where other ranks wait for it"
                  .formatted(begun[rank] > 0 ? " again" : "");
      blame(rank, 1, "exited early, " + when);
    }
  }

  private void blame(int rank, int status, String deed) {
    fail(rank, new Failure(status, "rank " + rank + " " + deed));
  }
}
