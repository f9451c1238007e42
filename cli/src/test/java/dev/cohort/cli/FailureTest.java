package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureTest extends CommandFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          throws          | 1 | threw java.lang.IllegalStateException: gr
          throws-before   | 1 | threw java.lang.IllegalStateException: too soon
          aborts          | 7 | aborted:
          aborts-with-256 | 1 | aborted:
          exits           | 3 | exited with status 3
          exits-with-137  | 137 | exited with status 137
          exits-with-143  | 143 | exited with status 143
          exits-with-0    | 1 | exited early, before the end of Mpi.run
          skips           | 1 | exited early, without calling Mpi.run
          """)
  void oneMessageNamesTheRankAndTheCause(String way, int status, String cause) throws Exception {
    Run run = launch(2, Programs.Fails.class, way);
    assertThat(run.failure(status))
        .startsWith("cohort: rank 1 " + cause)
        .containsOnlyOnce("cohort: ")
        .doesNotContain("RankMain");
    assertThat(run.out().lines().map(line -> Long.parseLong(line.split(" ", -1)[1])))
        .isNotEmpty()
        .allMatch(pid -> ProcessHandle.of(pid).isEmpty());
  }

  @Test
  void aFullHeapIsNamed() throws Exception {
    String program = Programs.Fails.class.getName();
    Run run = cohort("run", "-n", "2", "-Xmx32m", "-cp", PROGRAMS, program, "fills-its-heap");
    assertThat(run.failure(1)).startsWith("cohort: rank 1 threw java.lang.OutOfMemoryError");
  }

  @Test
  void aHeapThatStaysFullIsNamedToo() throws Exception {
    Run run = cohort("run", "-n", "1", "-Xmx32m", "-cp", PROGRAMS, Programs.Leaks.class.getName());
    assertThat(run.failure(1)).containsPattern("rank 0 .*(out of memory|OutOfMemoryError)");
  }

  @Test
  void whenAllRanksThrowThereIsOneStackTrace() throws Exception {
    assertThat(launch(3, Programs.AllThrow.class).failure(1))
        .containsOnlyOnce("IOException: no disk")
        .contains("Programs.java:");
  }

  @Test
  void aWorldOfOneFailsInTheSameWords() throws Exception {
    assertThat(java("-cp", CLASS_PATH, Programs.AllThrow.class.getName()).failure(1))
        .startsWith("cohort: rank 0 threw java.io.IOException: no disk");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Missing          | there is no class Missing on the class path
          java.lang.String | java.lang.String has no main method
          Missing.java     | there is no file Missing.java
          out/a/Main.class | is not a .java file, a .jar file or a class name
          """)
  void aProgramThatCannotStartGetsOneLine(String program, String message) throws Exception {
    assertThat(cohort("run", "-n", "2", program).failure(1)).contains(message).hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          abstract class Main { void main() {} }                    | must be a concrete class
          class Main { private Main() {} void main() {} }           | is not private
          class Main { Main(int x) {} void main() {} }              | takes no arguments
          class Main { static int x = 1 / "".length(); void main() {} } | by zero
          """)
  void aMainClassThatCannotBeMadeShowsNoFrameOfTheJdk(String source, String cause)
      throws Exception {
    assertThat(cohort("run", "-n", "1", write("Main.java", source).toString()).failure(1))
        .contains(cause)
        .doesNotContain("java.base/");
  }

  @ParameterizedTest
  @CsvSource({
    "--tag-ouput=1, --tag-ouput",
    "-Xfoo, -Xfoo",
    "-Xmx1k, heap",
    "--add-modules=no, no not found"
  })
  void anOptionThatJavaRefusesGetsOneLine(String option, String cause) throws Exception {
    Run run = cohort("run", "-n", "3", option, "Main");
    assertThat(run.failure(1))
        .startsWith("cohort: java cannot start: ")
        .contains(cause)
        .hasLineCount(1);
    assertThat(run.out()).isEmpty();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it needs a POSIX shell")
  void theMessageStartsALineWhereOutputAndErrorAreJoined() throws Exception {
    List<String> command = launchCommand(1, Programs.LeavesALineOpen.class);
    command.addAll(0, List.of("sh", "-c", "exec \"$@\" 2>&1", "sh"));
    Run run = start(command).reading();
    assertThat(run.status()).isOne();
    assertThat(run.out()).startsWith("partial\ncohort: rank 0 threw");
  }

  @Test
  void aTemporaryFolderThatCannotServeIsNamedWithTheCure() throws Exception {
    write("Hi.java", "void main() {}");
    for (String name : List.of("a" + File.pathSeparator + "b", "d".repeat(100))) {
      Path folder = Files.createDirectory(work.resolve(name));
      environment.put("COHORT_TMPDIR", folder.toString());
      assertThat(cohort("run", "-n", "2", "Hi.java").failure(1))
          .contains(name, "set COHORT_TMPDIR to")
          .hasLineCount(1);
      assertThat(folder).isEmptyDirectory();
    }
  }
}
