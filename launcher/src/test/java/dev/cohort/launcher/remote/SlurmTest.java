package dev.cohort.launcher.remote;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SlurmTest {
  @Test
  void aRunOfEqualCountsIsExpanded() {
    assertThat(Slurm.counts("2(x3),1,16(x2)")).containsExactly(2, 2, 2, 1, 16, 16);
  }
}
