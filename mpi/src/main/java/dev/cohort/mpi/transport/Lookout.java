package dev.cohort.mpi.transport;

import java.util.concurrent.locks.LockSupport;

/**
 * A thread that rings a rank's doorbell for senders that cannot reach it themselves. While the rank
 * polls it only naps, so that traffic wakes nobody. It goes on watch when it is told that the rank
 * rests, or finds after a nap that nobody has polled.
 */
public abstract class Lookout implements AutoCloseable {
  private static final long NAP_NANOS = 4_000_000;
  private static final int NAPS_PER_GLANCE = 64;

  private final Doorbell doorbell;
  private final Daemon thread = new Daemon("cohort-lookout", this::run);

  /** Racy: a stale count only starts the watch a nap sooner or later. */
  private int polls;

  private volatile boolean resting;
  private volatile boolean closed;

  protected Lookout(Doorbell doorbell) {
    this.doorbell = doorbell;
  }

  /** Waits until there is something to poll, and returns true. It may return false early. */
  protected abstract boolean awaitTraffic();

  /** Makes {@link #awaitTraffic} return. */
  protected abstract void interruptWait();

  /** Does, a few times a second, what cannot wait until the rank stops polling. */
  protected void glance() {}

  protected final boolean isClosed() {
    return closed;
  }

  public final void start() {
    thread.start();
  }

  /** Takes note that the rank polls. */
  public final void onPoll() {
    polls++;
  }

  /** Starts the watch at once. */
  public final void rest() {
    if (!resting) {
      resting = true;
      thread.unpark();
    }
  }

  private void run() {
    for (int naps = 1; !closed; naps++) {
      int seen = polls;
      if (!resting) {
        LockSupport.parkNanos(NAP_NANOS);
      }
      if (resting || polls == seen) {
        watch();
      } else if (naps % NAPS_PER_GLANCE == 0) {
        glance();
      }
    }
  }

  private void watch() {
    resting = true;
    while (!closed && !awaitTraffic()) {}
    resting = false;
    doorbell.ring();
  }

  @Override
  public void close() {
    closed = true;
    interruptWait();
    thread.join();
  }
}
