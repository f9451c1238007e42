package dev.cohort.mpi.os;

import java.lang.foreign.MemorySegment;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Uses the JDK alone. Nothing can wake a sleeper, so it looks at its word, ever more rarely. */
final class Portable implements Os {
  private static final long FIRST_NAP_NANOS = 20_000;
  private static final long LONGEST_NAP_NANOS = 8_000_000;

  @Override
  public void sleep(Mapping memory, long at, int value, long nanos) {
    long start = System.nanoTime();
    for (long slept = 0; slept < nanos; slept = System.nanoTime() - start) {
      if (memory.getVolatile(at) != value) {
        return;
      }
      // A nap is a small share of the wait so far, and so is the delay that it adds.
      long nap = Math.clamp(slept / 8, FIRST_NAP_NANOS, LONGEST_NAP_NANOS);
      LockSupport.parkNanos(Math.min(nap, nanos - slept));
    }
  }

  @Override
  public boolean canFenceAllThreads() {
    return false;
  }

  @Override
  public void fenceAllThreads() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Scheduler scheduler() {
    return new Scheduler() {
      @Override
      public int processor() {
        return -1;
      }

      @Override
      public void leaveIfOverfull(int sharers, int crowd) {}
    };
  }

  @Override
  public void wake(Mapping memory, long at) {}

  @Override
  public boolean stream(
      Object storage, long offset, long bytes, MemorySegment packed, long at, boolean packing) {
    return false;
  }

  @Override
  public @Nullable RawSocket rawSocket(SocketChannel channel) {
    return null;
  }
}
