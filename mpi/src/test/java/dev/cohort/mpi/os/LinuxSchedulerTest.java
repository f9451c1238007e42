package dev.cohort.mpi.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class LinuxSchedulerTest {
  private static final int TRIES = 200;

  /** Only a crowd of as many threads as now run may move, so each size is tried. */
  @Test
  void aThreadLeavesAnOverfullProcessorAndKeepsItsAffinity() throws IOException {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
    var scheduler = new LinuxScheduler();
    List<String> before = affinity();
    int moves = 0;
    for (int tries = 0; tries < TRIES; tries++) {
      for (int crowd = 1; crowd <= 256; crowd++) {
        int processor = scheduler.processor();
        scheduler.leaveIfOverfull(crowd + 1, crowd);
        moves += scheduler.processor() == processor ? 0 : 1;
      }
      assertThat(affinity()).isNotEmpty().isEqualTo(before);
    }
    assertThat(moves).isGreaterThan(TRIES / 4);
  }

  private static List<String> affinity() throws IOException {
    return Files.readAllLines(Path.of("/proc/thread-self/status")).stream()
        .filter(line -> line.startsWith("Cpus_allowed"))
        .toList();
  }
}
