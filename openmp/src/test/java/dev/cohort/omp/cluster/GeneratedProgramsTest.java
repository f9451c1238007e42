package dev.cohort.omp.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** For a longer run: {@code -Dcohort.omp.batches=20}, and {@code -Dcohort.omp.seed} to move on. */
class GeneratedProgramsTest {
  private static final int PROGRAMS = 8;

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void giveTheirSerialResultsOnOneToFourNodesOfOneToThreeThreads(@TempDir Path folder)
      throws Exception {
    int first = Integer.getInteger("cohort.omp.seed", 0);
    for (int batch = 0; batch < Integer.getInteger("cohort.omp.batches", 1); batch++) {
      String programs = Generator.programs(first + batch * PROGRAMS, PROGRAMS);
      Built built = Built.of(Files.createTempDirectory(folder, ""), "Generated", programs);
      String serial = built.runSerially("1").repeat(3);
      for (int nodes = 1; nodes <= 4; nodes++) {
        assertThat(built.run(nodes, "" + nodes, "" + 2 * nodes, "" + 3 * nodes))
            .as("%d nodes", nodes)
            .isEqualTo(serial);
      }
    }
  }
}
