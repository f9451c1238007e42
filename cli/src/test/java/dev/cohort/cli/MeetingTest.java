package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.cli.MeetingPrograms.HasAFailingChild;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Commands whose jobs spawn others, or meet them. */
class MeetingTest extends CommandFixture {
  private static String example(String name) {
    return Path.of("../examples", name + ".java").toAbsolutePath().toString();
  }

  @Test
  void theManagerSpawnsWorkersThatShareItsMemory() throws Exception {
    Run run = cohort("run", "-n", "1", "--verbose", example("Manager"), "2", "120000");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out().lines()).containsExactly("2 workers found 11301 primes below 120000");
    assertThat(run.err())
        .contains("rank 0 shares memory with ranks [0, 1] of the other job")
        .doesNotContain("TCP");
  }

  @Test
  void viewersComeAndGoWhileTheOceanRuns() throws Exception {
    Run ocean = cohort("run", "-n", "2", example("Ocean"), "600");
    try {
      ocean.await("the ocean", () -> ocean.out().contains("open"));
      Run doomed = java("-cp", CLASS_PATH, example("Viewer"), "100000");
      doomed.await("a picture", () -> doomed.out().contains("step"));
      doomed.process.destroyForcibly();
      ocean.await("the loss", () -> ocean.out().contains("it has been killed"));
      assertThat(cohort("run", "-n", "1", example("Viewer"), "3").quietLines())
          .hasSize(3)
          .allMatch(line -> line.matches("step +\\d+ \\|.{72}\\|") && line.contains("."));
    } finally {
      ocean.process.destroy();
      ocean.status();
    }
    assertThat(java("-cp", CLASS_PATH, example("Viewer")).failure(2)).contains("is not running");
  }

  @Test
  void aChildsFailureIsToldOnceUnlessTheParentCatchesIt() throws Exception {
    assertThat(launch(1, HasAFailingChild.class, "catches").quietLines()).isEmpty();
    assertThat(launch(2, HasAFailingChild.class, "throws").failure(1))
        .containsOnlyOnce("out of bait");
    assertThat(launch(1, HasAFailingChild.class, "sleeps").failure(1))
        .containsOnlyOnce("out of bait");
  }
}
