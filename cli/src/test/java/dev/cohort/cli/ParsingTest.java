package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobRequest;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ParsingTest {
  @Test
  void optionsEndAtTheProgram() {
    String line = "run -ea -np 3 --add-modules a -cp lib -verbose:gc -Dx=${y} Main -cp --help ${z}";
    CommandLine cohort = Cohort.commandLine();
    cohort.parseArgs(line.split(" ", -1));
    RunCommand run = cohort.getSubcommands().get("run").getCommand();
    JavaCommand command =
        new JavaCommand(
            List.of("-ea", "-verbose:gc", "-Dx=${y}", "--add-modules=a"),
            List.of("lib"),
            "Main",
            List.of("-cp", "--help", "${z}"));
    assertThat(run.request()).isEqualTo(new JobRequest(3, command, false));
  }

  @Test
  void networkOptionsBecomeProperties() {
    String line = "run -n 2 --transport tcp --interface ib0 --ports 5000-5009 --verbose Main";
    CommandLine cohort = Cohort.commandLine();
    cohort.parseArgs(line.split(" ", -1));
    RunCommand run = cohort.getSubcommands().get("run").getCommand();
    assertThat(run.request().command().options())
        .containsExactly(
            "-Dcohort.transport=tcp",
            "-Dcohort.interface=ib0",
            "-Dcohort.ports=5000-5009",
            "-Dcohort.verbose=true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-n12", "-np12", "-n=12", "--ranks=12"})
  void theNumberOfRanksMayJoinItsOption(String option) {
    CommandLine cohort = Cohort.commandLine();
    cohort.parseArgs("run", option, "-cp", "", "Main", "-n3");
    RunCommand run = cohort.getSubcommands().get("run").getCommand();
    JavaCommand command = new JavaCommand(List.of(), List.of(), "Main", List.of("-n3"));
    assertThat(run.request()).isEqualTo(new JobRequest(12, command, false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --help        | 0 | Run a program on several ranks
          run --help    | 0 | --tag-output
          bench --help  | 0 | CASE:BYTES
          --version     | 0 | on Java 25
          run -n 0 Main | 2 | '0' is not a positive number
          run -n0 Main  | 2 | '0' is not a positive number
          run Main      | 2 | Missing required option
          run -n 2      | 2 | PROGRAM
          walk          | 2 | walk
          """)
  void helpAndMistakesAreAnswered(String line, int status, String answer) {
    StringWriter text = new StringWriter();
    CommandLine cohort =
        Cohort.commandLine().setOut(new PrintWriter(text)).setErr(new PrintWriter(text));
    assertThat(cohort.execute(line.split(" ", -1))).isEqualTo(status);
    assertThat(text.toString()).contains(answer);
  }
}
