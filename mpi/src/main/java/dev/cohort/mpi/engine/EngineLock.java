package dev.cohort.mpi.engine;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.os.Os;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A lock that is held briefly, and nearly always by the same thread. An atomic instruction would
 * make that thread wait until its last message had reached the other core.
 *
 * <p>So a thread that has taken the lock many times in a row gets a pass, with which it enters by
 * plain accesses: it marks itself inside, then checks that the pass is valid. Any other thread
 * takes the lock by compare-and-set, voids the pass, has the system put a fence into all threads,
 * and waits until the holder is outside. One of the two sees the other, and only the rare one pays.
 */
public final class EngineLock {
  private static final long FREE = 0;
  private static final int SPINS = 32;
  private static final int YIELDS = 64;
  private static final long NAP_NANOS = 50_000;

  /** A word that a thread has set to take the lock, and that is 0 while none has. */
  @SuppressWarnings("serial")
  public static class Hold extends AtomicLong {
    /** Gives up the lock, a few loads sooner than {@link #unlock}. */
    public final void release() {
      setRelease(FREE);
    }
  }

  /** Its value is 1 while its thread is inside with it, and otherwise 0. */
  @SuppressWarnings("serial")
  private static final class Pass extends Hold {
    final long thread;
    volatile boolean valid;

    Pass(long thread) {
      this.thread = thread;
    }

    boolean isInUseBy(long someThread) {
      return thread == someThread && getPlain() != 0;
    }
  }

  private final Hold owner = new Hold();

  /** The last pass issued. A stale read finds one that is void, or another thread's. */
  private Pass pass = new Pass(FREE);

  private long lastOwner;
  private long turns;
  private volatile long turnsForPass = Long.MAX_VALUE;

  /** Issues passes from now on, if the system can void them. Finding that out may take a while. */
  public void issuePassesAfter(int turns) {
    if (Os.CURRENT.canFenceAllThreads()) {
      turnsForPass = turns;
    }
  }

  /** Takes the lock if that needs no waiting. */
  @Nullable Hold tryHold() {
    long thread = Thread.currentThread().threadId();
    Pass pass = this.pass;
    if (pass.thread == thread) {
      if (pass.getPlain() != 0) {
        return null;
      }
      pass.setOpaque(1);
      if (pass.valid) {
        return pass;
      }
      pass.release();
    }
    return tryWithoutPass(thread) ? owner : null;
  }

  private boolean tryWithoutPass(long thread) {
    if (owner.get() != FREE || !owner.compareAndSet(FREE, thread)) {
      return false;
    }
    Pass pass = this.pass;
    if (pass.valid) {
      pass.valid = false;
      Os.CURRENT.fenceAllThreads();
      for (int tries = 0; pass.getAcquire() != 0; tries++) {
        backOff(tries);
      }
    }
    turns = lastOwner == thread ? turns + 1 : 1;
    lastOwner = thread;
    if (turns >= turnsForPass) {
      if (pass.thread != thread) {
        this.pass = pass = new Pass(thread);
      }
      pass.valid = true;
    }
    return true;
  }

  public Hold lock() {
    Hold hold = tryHold();
    if (hold == null) {
      requireNotHeld();
      for (int tries = 0; (hold = tryHold()) == null; tries++) {
        backOff(tries);
      }
    }
    return hold;
  }

  /** Only an operator runs the user's code under the lock. */
  void requireNotHeld() {
    long thread = Thread.currentThread().threadId();
    if (owner.getOpaque() == thread || pass.isInUseBy(thread)) {
      throw new MpiException(ErrorClass.OP, "an operator may not call MPI");
    }
  }

  public void unlock() {
    Pass pass = this.pass;
    if (pass.isInUseBy(Thread.currentThread().threadId())) {
      pass.release();
    } else {
      owner.release();
    }
  }

  private static void backOff(int tries) {
    if (tries < SPINS) {
      Thread.onSpinWait();
    } else if (tries < SPINS + YIELDS) {
      Thread.yield();
    } else {
      LockSupport.parkNanos(NAP_NANOS);
    }
  }
}
