package dev.cohort.omp.runtime;

import java.util.concurrent.locks.LockSupport;

/** How one of a team's threads waits: it spins, then yields, then sleeps. */
final class Pauses {
  private static final int SPINS = 1000;
  private static final int YIELDING = SPINS + 1;
  private static final int DROWSY = SPINS + 2;
  private static final long YIELD_NANOS = 1_000_000;
  private static final long SLEEP_NANOS = 1_000_000_000;

  private final Team team;
  private long yieldingSince;

  Pauses(Team team) {
    this.team = team;
  }

  /** Tells whether a wait has gone on for so long that its thread has stopped spinning. */
  static boolean isLong(int round) {
    return round >= YIELDING;
  }

  /**
   * Passes a moment. The caller looks at its condition between calls, and passes 0 and then what
   * the last call returned.
   */
  int pause(int round) {
    team.requireAlive();
    if (round < SPINS && !team.crowded) {
      Thread.onSpinWait();
      return round + 1;
    }
    return rest(round);
  }

  private int rest(int round) {
    if (round < YIELDING) {
      yieldingSince = System.nanoTime();
    }
    if (round <= YIELDING && System.nanoTime() - yieldingSince < YIELD_NANOS) {
      Thread.yield();
      return YIELDING;
    }
    if (round <= DROWSY) {
      team.expectSleeper();
      return DROWSY + 1;
    }
    boolean interrupted = Thread.interrupted();
    LockSupport.parkNanos(team, SLEEP_NANOS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (!team.master.isAlive() || isDismissed(team)) {
      team.end();
    }
    return DROWSY;
  }

  /** Tells whether a team has lost one of those around it. */
  private static boolean isDismissed(Team team) {
    return team.parent != null && (team.parent.team.ended || isDismissed(team.parent.team));
  }
}
