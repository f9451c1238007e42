package dev.cohort.soak;

import dev.cohort.soak.program.Dice;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The faults that strike from within the victim's JVM. */
final class Saboteur {
  /** Keeps the heap full for good, as a leak does. */
  private static Object[] hoard;

  private final Scenario scenario;
  private final CountDownLatch due = new CountDownLatch(1);

  Saboteur(Scenario scenario) {
    this.scenario = scenario;
    beginning(scenario.victim(), Scenario.START_UP);
  }

  /** Hears that a rank begins a step. */
  void beginning(int rank, int step) {
    if (rank == scenario.victim() && step == scenario.step()) {
      due.countDown();
    }
  }

  /** Waits for the scenario's moment, and strikes. */
  void strike(Runnable interruptVictim) {
    try {
      due.await();
      Thread.sleep(scenario.delayMillis());
    } catch (InterruptedException e) {
      return;
    }
    if (scenario.fault() == Fault.INTERRUPT) {
      Dice dice = new Dice(scenario.seed());
      for (int left = scenario.severity() / 4; left >= 0; left--) {
        interruptVictim.run();
        LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(dice.size(5000)));
      }
    } else if (scenario.fault() == Fault.FULL_HEAP) {
      fillHeap(1 << (scenario.severity() % 12 + 2));
    }
  }

  /** Takes ever smaller pieces, so that less than the smallest is left. */
  private static void fillHeap(int smallest) {
    for (int length = 1 << 17; length >= smallest; ) {
      try {
        Object[] piece = new Object[length];
        piece[0] = hoard;
        hoard = piece;
      } catch (OutOfMemoryError e) {
        length /= 8;
      }
    }
  }
}
