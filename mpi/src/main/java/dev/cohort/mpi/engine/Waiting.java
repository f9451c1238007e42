package dev.cohort.mpi.engine;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.engine.EngineLock.Hold;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * How a thread waits for an operation: it drives progress, in rounds of polls with a yield between
 * them, and when nothing has moved for about a millisecond it parks and leaves that to the helper.
 */
final class Waiting {
  /** Rounds are timed, since a poll takes many times longer until the JIT has compiled it. */
  private static final long ROUND_NANOS = 4000;

  private static final int POLLS_PER_GLANCE = 16;
  private static final int IDLE_ROUNDS = 256;

  /** Enough for a peer that has parked to wake and answer, so that both go back to polling. */
  private static final int ROUNDS_WITHOUT_YIELD = 32;

  private final Turns turns = new Turns(System.nanoTime());
  private final Engine engine;

  /** Whether ranks outnumber processors, so that the peer may need this one's. */
  boolean crowded;

  private final boolean crowdedByOwnJob;

  /** The operations whose threads are parked. The engine's lock guards it. */
  private final List<Operation> parked = new ArrayList<>();

  Waiting(Engine engine, boolean crowded) {
    this.engine = engine;
    this.crowded = crowded;
    crowdedByOwnJob = crowded;
  }

  void setCrowdedByGuests(boolean byGuests) {
    crowded = crowdedByOwnJob || byGuests;
  }

  void await(Operation operation) {
    if (!round(operation)) {
      awaitSlowly(operation, Thread.currentThread());
    }
  }

  /** Returns whether a poll in vain should be followed by a yield. */
  boolean takesTurns() {
    return crowded || turns.isShared();
  }

  /**
   * Polls for a round, or for its spins if ranks take turns. Returns whether an operation is done.
   */
  private boolean round(Operation operation) {
    long end = 0;
    for (int polls = 1; ; polls++) {
      boolean moved = engine.tryProgress();
      if (operation.isDone()) {
        return true;
      }
      if (takesTurns()) {
        if (polls > operation.spins) {
          return false;
        }
      } else if (polls % POLLS_PER_GLANCE == 0) {
        long now = System.nanoTime();
        if (polls == POLLS_PER_GLANCE) {
          end = now + ROUND_NANOS;
        } else if (now - end > 0) {
          return false;
        }
      }
      if (!moved) {
        Thread.onSpinWait();
      }
    }
  }

  private void awaitSlowly(Operation operation, Thread thread) {
    boolean interrupted = false;
    try {
      long seen = engine.moves;
      for (int idle = 0; !operation.isDone(); idle++) {
        if (Thread.interrupted()) {
          interrupted = true;
          engine.interrupt(operation);
        } else if (thread.isVirtual() || idle >= IDLE_ROUNDS) {
          park(operation, thread);
        } else if (engine.services.anyOverdue()) {
          engine.poll();
        } else {
          idle += giveWay() ? 0 : IDLE_ROUNDS / ROUNDS_WITHOUT_YIELD - 1;
          if (engine.tryProgress() && operation.isDone()) {
            turns.onAnswered();
          } else if (!takesTurns()) {
            round(operation);
          }
        }
        // A racy read: a stale count only makes this thread park a little sooner or later.
        if (engine.moves != seen) {
          seen = engine.moves;
          idle = 0;
        }
      }
    } finally {
      if (interrupted) {
        thread.interrupt();
      }
    }
  }

  /** Yields unless other programs keep the processors busy. A crowd has no other way to go on. */
  boolean giveWay() {
    if (crowded) {
      Thread.yield();
      if (turns.isTimeToSpread()) {
        spread();
      }
    }
    return crowded || turns.tryYield();
  }

  private void spread() {
    Hold hold = engine.tryHold();
    if (hold != null) {
      try {
        engine.transport.spread();
      } finally {
        hold.release();
      }
    }
  }

  private void park(Operation operation, Thread thread) {
    engine.enter();
    try {
      if (operation.sleeper != null) {
        throw new MpiException(ErrorClass.REQUEST, "another thread waits for this request");
      }
      if (operation.isDone() || engine.progress() || !engine.helper.takeOver()) {
        return;
      }
      operation.sleeper = thread;
      operation.sleeperIndex = parked.size();
      parked.add(operation);
    } finally {
      engine.lock.unlock();
    }
    LockSupport.park(operation);
    engine.lock.lock();
    operation.sleeper = null;
    Operation moved = parked.removeLast();
    if (moved != operation) {
      moved.sleeperIndex = operation.sleeperIndex;
      parked.set(moved.sleeperIndex, moved);
    }
    engine.lock.unlock();
  }

  List<Operation> parked() {
    return parked;
  }

  boolean anyParked() {
    return !parked.isEmpty();
  }

  void unparkAll() {
    for (Operation operation : parked) {
      LockSupport.unpark(operation.sleeper);
    }
  }
}
