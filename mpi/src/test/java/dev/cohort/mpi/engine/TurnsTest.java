package dev.cohort.mpi.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TurnsTest {
  private static final long MILLISECOND = 1_000_000;
  private static final long LATER = 5000 * MILLISECOND;

  private final Turns turns = new Turns(0);

  @Test
  void aYieldThatCostsATimeSlicePausesYieldingForAWhile() {
    turns.onYielded(LATER, 3 * MILLISECOND);
    assertThat(turns.isPaused(LATER + 50 * MILLISECOND)).isTrue();
    assertThat(turns.isPaused(LATER + 70 * MILLISECOND)).isFalse();
  }

  @Test
  void aProcessThatWasStoppedSoonYieldsAgain() {
    turns.onYielded(LATER, 60_000 * MILLISECOND);
    assertThat(turns.isPaused(LATER + 60_000 * MILLISECOND)).isFalse();
  }

  @Test
  void quickYieldsAndThoseOfAFreshJobPauseNothing() {
    turns.onYielded(MILLISECOND, 3 * MILLISECOND);
    assertThat(turns.isPaused(5 * MILLISECOND)).isFalse();
    turns.onYielded(LATER, MILLISECOND / 10);
    assertThat(turns.isPaused(LATER + MILLISECOND)).isFalse();
  }
}
