package dev.cohort.omp.cluster;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What {@code --stats} counts on two nodes of two threads. */
@Timeout(120)
class TrafficTest {
  @SuppressWarnings("NullAway.Init")
  private static Built traffic;

  @BeforeAll
  static void build(@TempDir Path folder) throws Exception {
    traffic = Built.of(folder, "Traffic", Built.resource("Traffic"));
  }

  @AfterEach
  void clearProperties() {
    System.clearProperty(Node.STATS);
    System.clearProperty(Node.COLLECTIVES);
  }

  @Test
  void jacobiMovesOnlyItsBoundaryRowsOnceTheHomesSettle() throws Exception {
    long pagesOfWorker = 2 * 16 * 3;
    long boundaryPages = 2 * 3;
    Map<String, Long> early = counts("jacobi", 8);
    Map<String, Long> late = counts("jacobi", 38);
    // In the first sweeps, it is a matter of timing whether a page is fetched twice.
    assertThat(late.getOrDefault("pages fetched", 0L) - early.getOrDefault("pages fetched", 0L))
        .isCloseTo(30 * boundaryPages, within(4 * boundaryPages));
    assertThat(late)
        .containsEntry("home moves", pagesOfWorker)
        .containsEntry("diff bytes", 0L)
        .containsEntry("lock messages", 0L);
  }

  @Test
  void aDiffCarriesOnlyTheChangedElements() throws Exception {
    int bytesOfRun = Character.BYTES + Integer.BYTES + Long.BYTES;
    assertThat(counts("interleaved", 5))
        .containsEntry("diff bytes", 5L * 2 * bytesOfRun)
        .containsEntry("home moves", 0L);
  }

  @Test
  void smallVariablesNeedNoLockAndNoPage() throws Exception {
    assertThat(counts("small", 5))
        .containsEntry("lock messages", 0L)
        .containsEntry("pages fetched", 0L)
        .containsEntry("diff bytes", 0L)
        .containsEntry("barriers", 2 * 5 + 1L);
  }

  @Test
  void theDistributedLockGivesTheSameResult() throws Exception {
    System.setProperty(Node.COLLECTIVES, "false");
    long locksOfWorker = 5 * (8 + 8 + 1);
    assertThat(counts("small", 5).get("lock messages")).isGreaterThanOrEqualTo(3 * locksOfWorker);
  }

  /** Runs a program, and holds it to its serial result. */
  private static Map<String, Long> counts(String program, int repeats) throws Exception {
    System.setProperty(Node.STATS, "true");
    String printed = traffic.run(2, program, "" + repeats);
    assertThat(printed).startsWith(traffic.runSerially(program, "" + repeats));
    return Pattern.compile("(?m)^  ([a-z ]+?) +(\\d+)$")
        .matcher(printed)
        .results()
        .collect(toMap(line -> line.group(1), line -> Long.valueOf(line.group(2))));
  }
}
