package dev.cohort.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.Launcher;
import dev.cohort.launcher.Outcome;
import dev.cohort.launcher.Streams;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ExamplesTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private Outcome launch(int ranks, String example, String... arguments)
      throws InterruptedException {
    var command =
        new JavaCommand(
            Placement.options(), List.of(), "../examples/" + example + ".java", List.of(arguments));
    return Launcher.run(new JobRequest(ranks, command, false), new Streams(false, out, err));
  }

  private List<String> run(int ranks, String example, String... arguments)
      throws InterruptedException {
    out.reset();
    assertThat(launch(ranks, example, arguments).message()).isEmpty();
    assertThat(err.toString(UTF_8)).isEmpty();
    return out.toString(UTF_8).lines().toList();
  }

  @Test
  void trapezoidIntegratesAndNamesBadInput() throws InterruptedException {
    // The rule's error for x * x is (b - a)^3 / (6 n^2).
    assertThat(run(3, "Trapezoid", "0", "6", "10").getLast()).endsWith(" is 72.3600000000");
    assertThat(run(2, "Trapezoid").getLast()).contains("1024", " is 9.00000429153");
    Outcome refused = launch(2, "Trapezoid", "0", "six");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.message()).contains("0 six");
  }

  @Test
  void allFourSumsAgree() throws InterruptedException {
    assertThat(run(6, "Sums", "0")).hasSize(4).allMatch(line -> line.contains("sum 21 in"));
  }

  @Test
  void theHashTableCountsEveryRanksKeys() throws InterruptedException {
    assertThat(run(3, "HashTable"))
        .containsExactly("key 7 has " + 3 * 7 + ", and all keys have " + 3 * (500 * 501 / 2));
  }

  @Test
  void heatIsTheSameOnAnyGrid() throws InterruptedException {
    double alone = meanTemperature(1);
    // The plate warms towards a quarter of its one hot edge's 100 degrees.
    assertThat(alone).isStrictlyBetween(10.0, 25.0);
    assertThat(meanTemperature(3)).isCloseTo(alone, withinPercentage(1e-7));
    assertThat(meanTemperature(4)).isCloseTo(alone, withinPercentage(1e-7));
  }

  @Test
  void aCheckpointOfFourRanksIsLoadedByThree(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("matrix.bin");
    assertThat(run(4, "Checkpoint", "save", file.toString()))
        .containsExactly("4 ranks saved 500 x 301 cells, of which 150500 are right");
    ByteBuffer serial = ByteBuffer.allocate(16 + 8 * 150_500).putLong(500).putLong(301);
    for (int cell = 0; serial.hasRemaining(); cell++) serial.putDouble(cell);
    assertThat(Arrays.mismatch(Files.readAllBytes(file), serial.array())).isEqualTo(-1);
    Files.write(file, serial.putDouble(800, -1).array());
    assertThat(run(3, "Checkpoint", "load", file.toString()))
        .containsExactly("3 ranks loaded 500 x 301 cells, of which 150499 are right");
  }

  private double meanTemperature(int ranks) throws InterruptedException {
    return Double.parseDouble(run(ranks, "Heat").getLast().replace("mean temperature ", ""));
  }

  @ParameterizedTest
  @CsvSource({"XS, 1, 6.2298e-03", "XS, 7, 6.2298e-03", "S, 3, 3.2968e-03", "M, 2, 1.6935e-03"})
  void himenoHasTheKnownResidual(String size, int ranks, double residual)
      throws InterruptedException {
    List<String> lines = run(ranks, "Himeno", size, "0");
    assertThat(lines).hasSize(2);
    assertThat(Double.parseDouble(lines.get(0).replace("residual ", "")))
        .isCloseTo(residual, withinPercentage(0.1));
    assertThat(lines.get(1)).matches("himeno_" + size + ",0," + ranks + ",[0-9.]+,MFLOPS");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void poissonTakesAsManyIterationsAsItsTwinInC(int ranks) throws InterruptedException {
    assertThat(run(ranks, "Poisson", "20", "0")).first().isEqualTo("iterations 36");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void sampleSortHasTheChecksumOfItsTwinInC(int ranks) throws InterruptedException {
    assertThat(run(ranks, "SampleSort", "5000", "0"))
        .first()
        .isEqualTo("checksum 2858876579154574");
  }
}
