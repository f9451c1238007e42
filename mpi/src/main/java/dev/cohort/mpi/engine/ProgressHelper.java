package dev.cohort.mpi.engine;

import dev.cohort.mpi.os.Headroom;
import dev.cohort.mpi.transport.Daemon;
import dev.cohort.mpi.transport.Doorbell;

/**
 * The thread that drives progress while the application computes or is parked, and the only one
 * that sleeps on the doorbell.
 *
 * <p>While other threads poll, the doorbell is mute, so that senders pay for no wake-ups. A timer
 * then tells the helper when those threads have left. The timer runs on for a while after the last
 * request, so that starting the next one need not wake anything.
 *
 * <p>The engine's lock guards the fields that other threads use.
 */
final class ProgressHelper implements Runnable {
  private static final long TICK_NANOS = 2_000_000;
  private static final long BUSY_TICK_NANOS = 2 * TICK_NANOS;
  private static final int LINGER_TICKS = 256;
  private static final long DORMANT_NANOS = 1_000_000_000;

  /** Enough that voiding a pass, which takes microseconds, costs less than the pass has saved. */
  private static final int TURNS_FOR_PASS = 512;

  /** Frames come in bursts, and a few yields cost less than another wake-up. */
  private static final int IDLE_YIELDS = 16;

  private final Engine engine;
  private final Doorbell doorbell;
  private final Daemon thread;
  private final Headroom roomToLink = new Headroom();

  private int background;
  private int ticksLeft;
  private long seenPolls;

  /** Whether a service has been called since the timer last ran out. */
  private boolean serving;

  // Only the helper uses these.
  private long glancedPolls;
  private boolean ticking;

  ProgressHelper(Engine engine, Doorbell doorbell, String name) {
    this.engine = engine;
    this.doorbell = doorbell;
    thread = new Daemon(name, this);
  }

  void start() {
    thread.start();
  }

  /** Keeps an operation going until it completes. */
  void adopt(Operation operation) {
    operation.adopted = true;
    background++;
    expectWork();
  }

  void release() {
    background--;
  }

  boolean hasOperations() {
    return background > 0;
  }

  /** Makes sure that the timer runs. */
  void expectWork() {
    if (ticksLeft == 0) {
      doorbell.ring();
    }
    ticksLeft = LINGER_TICKS;
  }

  /** Has the helper listen while the timer runs, since one request to a service brings more. */
  void expectRequests() {
    serving = true;
    expectWork();
  }

  /** Has every new frame wake the helper. Returns false if one came before that took effect. */
  boolean takeOver() {
    seenPolls = engine.polls;
    doorbell.listen();
    if (engine.progress()) {
      return false;
    }
    engine.nudgePeers();
    engine.rest();
    return true;
  }

  @Override
  public void run() {
    try {
      long nanos = DORMANT_NANOS;
      do {
        long grownUp = System.nanoTime() + Doorbell.YOUTH_NANOS;
        for (long youth; (youth = grownUp - System.nanoTime()) > 0; nanos = work()) {
          doorbell.doze(Math.min(nanos, youth));
        }
      } while (!roomToLink.isThere());
      engine.lock.issuePassesAfter(TURNS_FOR_PASS);
      for (; ; nanos = work()) {
        doorbell.sleep(nanos);
      }
    } catch (RuntimeException | Error e) {
      // Usually the engine has stopped already. Its callers get the first cause.
      engine.stop(e);
    }
  }

  /** Does what there is to do, and returns how long to sleep. */
  private long work() {
    // A racy glance. While others poll, taking the lock would only void their pass.
    long polls = engine.polls;
    boolean polled = polls != glancedPolls;
    glancedPolls = polls;
    if (polled && ticking && !doorbell.hasRung()) {
      return BUSY_TICK_NANOS;
    }
    if (!polled) {
      engine.enter();
      seenPolls = polls;
      engine.lock.unlock();
    }
    drive();
    long nanos = prepareToSleep();
    ticking = nanos <= TICK_NANOS;
    return nanos;
  }

  private void drive() {
    for (int idle = IDLE_YIELDS; idle <= IDLE_YIELDS; idle++) {
      engine.enter();
      try {
        if (engine.polls != seenPolls) {
          return;
        }
        if (engine.progress()) {
          idle = 0;
        }
      } finally {
        engine.lock.unlock();
      }
      if (idle > 0 && idle < IDLE_YIELDS) {
        Thread.yield();
      }
    }
  }

  /** Sets the doorbell, and returns how long to sleep. */
  private long prepareToSleep() {
    engine.enter();
    try {
      boolean othersPoll = engine.polls != seenPolls;
      seenPolls = engine.polls;
      serving &= ticksLeft > 1;
      boolean needed = serving || !engine.isIdle();
      if (needed && !othersPoll) {
        if (!takeOver()) {
          return 0;
        }
      } else {
        doorbell.mute();
        if (engine.progress()) {
          return othersPoll ? TICK_NANOS : 0;
        }
        if (!othersPoll) {
          engine.rest();
        }
      }
      ticksLeft = Math.max(ticksLeft - 1, 0);
      return ticksLeft > 0 || (needed && othersPoll) ? TICK_NANOS : DORMANT_NANOS;
    } finally {
      engine.lock.unlock();
    }
  }

  /** Waits for the thread to end. The engine must have stopped. */
  void join() {
    doorbell.ring();
    thread.join();
  }
}
