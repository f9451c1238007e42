package dev.cohort.mpi.transport;

import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.os.Os;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A shared word through which other ranks wake the one thread of a rank that sleeps on it.
 *
 * <p>No wake-up is lost: the owner calls {@link #listen} and then looks for work, and a peer
 * publishes work and then calls {@link #announce}. Each has a full fence between its two steps, so
 * at least one of them sees what the other did.
 */
public final class Doorbell {
  /** The word, and after it whether the owner needs a system call to wake. */
  public static final int BYTES = 8;

  /** How long an owner dozes. Linking the system call takes time, which a short job is spared. */
  public static final long YOUTH_NANOS = 300_000_000;

  private static final int QUIET = 0;
  private static final int LISTENING = 1;
  private static final int RUNG = 2;

  private final Mapping memory;
  private final long word;

  /** The thread that naps on this very object. A ring from its own process need not wait. */
  private volatile @Nullable Thread sleeper;

  public Doorbell(Mapping memory, long word) {
    this.memory = memory;
    this.word = word;
  }

  /** Tells the owner of something just published, if it listens. */
  public void announce() {
    VarHandle.fullFence();
    hint();
  }

  /** Like {@link #announce} with no fence, so it misses an owner that listens at this moment. */
  public void hint() {
    if (memory.getVolatile(word) == LISTENING) {
      ring();
    }
  }

  /** Wakes the owner, whether it listens or not. */
  public void ring() {
    if (memory.getAndSet(word, RUNG) != RUNG) {
      LockSupport.unpark(sleeper);
      if (memory.getVolatile(word + Integer.BYTES) != 0) {
        Os.CURRENT.wake(memory, word);
      }
    }
  }

  /** Asks to be woken by every announcement. The owner must look for work afterwards. */
  public void listen() {
    memory.getAndSet(word, LISTENING);
  }

  /** Asks to be woken only by {@link #ring}. The owner must look for work afterwards. */
  public void mute() {
    memory.getAndSet(word, QUIET);
  }

  /** Returns whether the bell has rung since the owner last set it. */
  public boolean hasRung() {
    return memory.getVolatile(word) == RUNG;
  }

  /** Sleeps until the bell has rung, for a time at most. It may return early. */
  public void sleep(long nanos) {
    if (memory.getVolatile(word + Integer.BYTES) == 0) {
      memory.getAndSet(word + Integer.BYTES, 1);
    }
    sleep(Os.CURRENT, nanos);
  }

  /** Like {@link #sleep}, but looks now and then, so that no rank needs a system call. */
  public void doze(long nanos) {
    sleep(Os.PORTABLE, nanos);
  }

  private void sleep(Os os, long nanos) {
    sleeper = Os.PORTABLE.equals(os) ? Thread.currentThread() : null;
    int state = memory.getVolatile(word);
    if (state != RUNG) {
      os.sleep(memory, word, state, nanos);
    }
  }
}
