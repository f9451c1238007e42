package dev.cohort.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class JobStateTest {
  private final JobState state = new JobState(Optional.empty());

  JobStateTest() {
    state.expect(2, List.of(), 0);
  }

  @Test
  void aRankThatLeftBeforeTheOthersBeganIsBlamedWhenTheyDo() {
    state.exit(1, 0, false);
    assertThat(state.hasFailed()).isFalse();
    state.begin(0);
    assertThat(state.outcome().message()).startsWith("rank 1 exited early, without calling");
  }

  @Test
  void aRankMayLeaveOnceItHasFinished() throws InterruptedException {
    state.begin(0);
    state.begin(1);
    state.finish(1);
    state.exit(1, 0, false);
    assertThat(state.awaitEnd(0)).isFalse();
    state.finish(0);
    state.exit(0, 0, false);
    assertThat(state.awaitEnd(0)).isTrue();
    assertThat(state.outcome().status()).isZero();
  }

  @Test
  void onlyTheFirstFailureCounts() {
    state.exit(1, 3, false);
    state.exit(0, 143, false);
    assertThat(state.outcome().message()).isEqualTo("rank 1 exited with status 3");
  }
}
