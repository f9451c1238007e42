package dev.cohort.mpi.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TurnsTest {
  private static final long MICROSECOND = 1000;
  private static final long MILLISECOND = 1000 * MICROSECOND;
  private static final long LATER = 5000 * MILLISECOND;

  private final Turns turns = new Turns(0);

  @Test
  void aYieldThatCostsATimeSlicePausesYieldingForAWhile() {
    turns.onYielded(LATER, 3 * MILLISECOND);
    assertThat(turns.isPaused(LATER + 50 * MILLISECOND)).isTrue();
    assertThat(turns.isPaused(LATER + 70 * MILLISECOND)).isFalse();
  }

  @Test
  void anAnswerWhileAnotherThreadRanShowsASharedProcessorForSomeYields() {
    yieldAndBeAnswered(5 * MICROSECOND);
    int yields = 0;
    for (; turns.isShared() && yields < 1000; yields++) {
      yieldAndBeAnswered(5 * MICROSECOND);
    }
    assertThat(yields).isEqualTo(64);
    yieldAndBeAnswered(5 * MICROSECOND);
    assertThat(turns.isShared()).isTrue();
  }

  @Test
  void anAnswerDuringAQuickYieldOrNoneDuringASlowOneShowsNothing() {
    yieldAndBeAnswered(MICROSECOND / 2);
    assertThat(turns.isShared()).isFalse();
    turns.onYielded(LATER, 5 * MICROSECOND);
    assertThat(turns.isShared()).isFalse();
  }

  private void yieldAndBeAnswered(long nanos) {
    turns.onYielded(LATER, nanos);
    turns.onAnswered();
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
