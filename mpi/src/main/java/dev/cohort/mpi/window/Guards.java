package dev.cohort.mpi.window;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * The two locks on one rank's part of a window, each on a cache line of its own.
 *
 * <pre>
 * | the user's lock: exclusive?, queued?, readers |   | held during an atomic access |
 * 0                                                   64
 * </pre>
 *
 * <p>Ranks that cannot have the user's lock queue at the target's server. While any do, nobody may
 * take it directly, and whoever frees it must tell that server.
 */
final class Guards {
  static final int BYTES = 128;

  private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
  private static final long LOCK = 0;
  private static final long ATOMIC = 64;
  private static final int EXCLUSIVE = 1 << 30;
  private static final int QUEUED = 1 << 29;
  private static final int SPINS = 64;

  private final MemorySegment words;

  Guards(MemorySegment words) {
    this.words = words;
  }

  boolean tryLock(boolean exclusive) {
    int state = state();
    return (state & QUEUED) == 0 && allows(state, exclusive) && take(state, exclusive);
  }

  /** Takes the lock for the head of the queue, or else makes sure that its release is reported. */
  boolean lockOrMarkQueued(boolean exclusive) {
    while (true) {
      int state = state();
      if (allows(state, exclusive)) {
        if (take(state, exclusive)) {
          return true;
        }
      } else if (INT.compareAndSet(words, LOCK, state, state | QUEUED)) {
        return false;
      }
    }
  }

  void clearQueued() {
    if ((state() & QUEUED) != 0) {
      var _ = (int) INT.getAndAdd(words, LOCK, -QUEUED);
    }
  }

  /** Gives up the caller's hold, and returns whether the server must be told. */
  boolean unlock() {
    int hold = (state() & EXCLUSIVE) != 0 ? EXCLUSIVE : 1;
    return (int) INT.getAndAdd(words, LOCK, -hold) - hold == QUEUED;
  }

  /** Waits only for a copy or an operator, which need nothing of other ranks. */
  void beginAtomic() {
    for (int tries = 0; !INT.compareAndSet(words, ATOMIC, 0, 1); ) {
      do {
        if (++tries < SPINS) {
          Thread.onSpinWait();
        } else {
          Thread.yield();
        }
      } while ((int) INT.getOpaque(words, ATOMIC) != 0);
    }
  }

  void endAtomic() {
    INT.setRelease(words, ATOMIC, 0);
  }

  private int state() {
    return (int) INT.getVolatile(words, LOCK);
  }

  private static boolean allows(int state, boolean exclusive) {
    return (state & (exclusive ? ~QUEUED : EXCLUSIVE)) == 0;
  }

  private boolean take(int state, boolean exclusive) {
    return INT.compareAndSet(words, LOCK, state, state + (exclusive ? EXCLUSIVE : 1));
  }
}
