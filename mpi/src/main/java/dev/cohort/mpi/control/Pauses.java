package dev.cohort.mpi.control;

import java.util.concurrent.locks.LockSupport;

/**
 * The pauses of one wait that polls. They grow with it, and so add little to it. An interrupt is
 * put aside until the wait is closed.
 */
final class Pauses implements AutoCloseable {
  static final long SHORTEST_NANOS = 50_000;
  static final long LONGEST_NANOS = 100_000_000;

  private final long start = System.nanoTime();
  private final long shortest;
  private boolean interrupted = Thread.interrupted();

  Pauses(long shortest) {
    this.shortest = shortest;
  }

  void take() {
    interrupted |= Thread.interrupted();
    LockSupport.parkNanos(Math.clamp((System.nanoTime() - start) / 8, shortest, LONGEST_NANOS));
  }

  @Override
  public void close() {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
