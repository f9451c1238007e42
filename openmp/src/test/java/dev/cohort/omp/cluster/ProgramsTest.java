package dev.cohort.omp.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program gives its serial result, or is refused by name. */
@Timeout(180)
class ProgramsTest {
  @SuppressWarnings("NullAway.Init")
  private static Built refused;

  @BeforeAll
  static void build(@TempDir Path folder) throws Exception {
    refused = Built.of(folder, "Refused", Built.resource("Refused"));
  }

  @Test
  void everydayJavaGivesItsSerialResult(@TempDir Path folder) throws Exception {
    String text = Built.resource("Everyday");
    String[] methods =
        Pattern.compile("static Object (\\w+)\\(")
            .matcher(text)
            .results()
            .map(match -> match.group(1))
            .toArray(String[]::new);
    Built built = Built.of(folder, "Everyday", text);
    assertThat(built.run(3, methods)).contains(methods).isEqualTo(built.runSerially(methods));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ChangedList     | a parallel region changes found, a java.util.ArrayList
          ChangedView     | a parallel region changes slots
          ChangedOrder    | a parallel region changes recent
          CapturedAtomic  | hits holds a java.util.concurrent.atomic.AtomicLong
          StaticRandom    | StaticRandom.DICE holds a java.util.Random
          PrintedRecord   | Job.done holds a java.util.concurrent.atomic.AtomicLong
          ViewOfWorker    | views holds a java.util.Arrays$ArrayList
          Synchronized    | synchronizes on the shared total
          Volatile        | writes the volatile field done of the shared Volatile
          StartedThread   | starts a thread in a parallel region
          TwoOperators    | update mixed with different operators
          ReadInUpdate    | update counts[1] while another such body reads it
          LateInitialiser | the first to use the class Refused$LateInitialiser$Clock
          """)
  void whatCouldGoWrongIsRefusedByName(String program, String message) {
    assertThatThrownBy(() -> refused.run(2, program))
        .hasMessageContainingAll("cannot run across nodes", message);
  }
}
