package dev.cohort.mpi.engine;

/**
 * Lets a waiting rank's threads yield for as long as that is cheap. A yield to another waiter is
 * back in microseconds. One to a busy program costs a whole time slice, and so would each message.
 *
 * <p>It also notices when a peer shares the processor, as peers do while the JIT has the others.
 */
final class Turns {
  private static final long SLICE_NANOS = 500_000;

  /** So that a twentieth of the time goes to finding that the processor is still in demand. */
  private static final int PAUSE_FACTOR = 20;

  private static final long LONGEST_PAUSE_NANOS = 100_000_000;

  /** At first the busy threads are the JIT's, whose work is worth waiting for. */
  private static final long WARM_UP_NANOS = 1_000_000_000;

  /** A yield that takes less has not let another thread run. */
  private static final long SWITCH_NANOS = 1500;

  /** After so many yields a thread spins again, to see whether it still shares its processor. */
  private static final int SHARED_YIELDS = 64;

  private static final int YIELDS_PER_GLANCE = 32;
  private static final long SPREAD_NANOS = 4_000_000;

  private final long warm;

  // All racy: a stale value only makes a thread yield a little more, or less.
  private long pausedUntil;

  private int sharedYields;
  private int crowdYields;
  private long nextSpread;

  /** Whether the last yield followed a spin, and let another thread run. */
  private boolean spunInVain;

  Turns(long now) {
    pausedUntil = now;
    warm = now + WARM_UP_NANOS;
    nextSpread = warm;
  }

  /** Yields, or returns false if that has lately cost a time slice. */
  boolean tryYield() {
    long before = System.nanoTime();
    if (isPaused(before)) {
      sharedYields = 0;
      spunInVain = false;
      return false;
    }
    Thread.yield();
    onYielded(before, System.nanoTime() - before);
    return true;
  }

  /** Counts a crowd's yield, and returns whether to see now how evenly the crowd is spread. */
  boolean isTimeToSpread() {
    if (++crowdYields % YIELDS_PER_GLANCE != 0) {
      return false;
    }
    long now = System.nanoTime();
    boolean due = now - nextSpread > 0;
    nextSpread = due ? now + SPREAD_NANOS : nextSpread;
    return due;
  }

  boolean isPaused(long now) {
    return now - pausedUntil < 0;
  }

  /** Returns whether a peer seems to need this processor, so that spinning would hold it up. */
  boolean isShared() {
    return sharedYields > 0;
  }

  /** Notes that what a thread waited for has come while it yielded. */
  void onAnswered() {
    if (spunInVain) {
      sharedYields = SHARED_YIELDS;
    }
  }

  void onYielded(long at, long nanos) {
    spunInVain = !isShared() && nanos > SWITCH_NANOS;
    sharedYields = Math.max(sharedYields - 1, 0);
    if (nanos > SLICE_NANOS && at - warm > 0) {
      pausedUntil = at + Math.min(PAUSE_FACTOR * nanos, LONGEST_PAUSE_NANOS);
    }
  }
}
