package dev.cohort.omp.cluster.wire;

import java.util.concurrent.locks.LockSupport;

/** How a thread passes the time between looks for a message: it spins, then yields, then naps. */
final class Patience {
  private static final long SPIN_NANOS = 3_000;

  /** A yield that takes longer has let another thread run. */
  private static final long SWITCH_NANOS = 2_000;

  private static final long SLICE_NANOS = 1_000_000;
  private static final long SHORTEST_NAP = 10_000;
  private static final long LONGEST_BACK_OFF = 12_000_000;

  private final long yielding;
  private final long longestNap;

  // Threads share these with no order, since a stale one only makes a pause longer or shorter.
  private boolean crowded;
  private long nappingUntil = System.nanoTime();

  /** Takes for how many idle nanoseconds it yields, and how many a nap may last. */
  Patience(long yielding, long longestNap) {
    this.yielding = yielding;
    this.longestNap = longestNap;
  }

  /** Passes a moment, given when something last happened. */
  void pause(long since) {
    long now = System.nanoTime();
    long idle = now - since;
    if (idle < SPIN_NANOS && !crowded) {
      Thread.onSpinWait();
    } else if (idle < yielding && now - nappingUntil >= 0) {
      Thread.yield();
      long lost = System.nanoTime() - now;
      // The node that is awaited may need this processor.
      crowded = lost > SWITCH_NANOS;
      // Beside a thread that computes, each yield costs a whole time slice, and a nap does not.
      if (lost > SLICE_NANOS) {
        nappingUntil = now + Math.min(4 * lost, LONGEST_BACK_OFF);
        crowded = false;
      }
    } else {
      LockSupport.parkNanos(Math.clamp(idle / 16, SHORTEST_NAP, longestNap));
    }
  }
}
