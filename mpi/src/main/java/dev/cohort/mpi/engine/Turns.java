package dev.cohort.mpi.engine;

/**
 * Lets a waiting rank's threads yield for as long as that is cheap. A yield to another waiter is
 * back in microseconds. One to a busy program costs a whole time slice, and so would each message.
 */
final class Turns {
  private static final long SLICE_NANOS = 500_000;

  /** So that a twentieth of the time goes to finding that the processor is still in demand. */
  private static final int PAUSE_FACTOR = 20;

  private static final long LONGEST_PAUSE_NANOS = 100_000_000;

  /** At first the busy threads are the JIT's, whose work is worth waiting for. */
  private static final long WARM_UP_NANOS = 1_000_000_000;

  private final long warm;

  /** Racy: a stale time only makes a thread yield once more, or once less. */
  private long pausedUntil;

  Turns(long now) {
    pausedUntil = now;
    warm = now + WARM_UP_NANOS;
  }

  /** Yields, or returns false if that has lately cost a time slice. */
  boolean tryYield() {
    long before = System.nanoTime();
    if (isPaused(before)) {
      return false;
    }
    Thread.yield();
    onYielded(before, System.nanoTime() - before);
    return true;
  }

  boolean isPaused(long now) {
    return now - pausedUntil < 0;
  }

  void onYielded(long at, long nanos) {
    if (nanos > SLICE_NANOS && at - warm > 0) {
      pausedUntil = at + Math.min(PAUSE_FACTOR * nanos, LONGEST_PAUSE_NANOS);
    }
  }
}
