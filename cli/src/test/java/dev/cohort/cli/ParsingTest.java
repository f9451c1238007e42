package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.launcher.Host;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ParsingTest {
  @Test
  void optionsEndAtTheProgram() {
    String line = "-ea -np 3 --add-modules a -cp lib -verbose:gc -Dx=${y} Main -cp --help ${z}";
    JavaCommand command =
        new JavaCommand(
            List.of("-ea", "-verbose:gc", "-Dx=${y}", "--add-modules=a"),
            List.of("lib"),
            "Main",
            List.of("-cp", "--help", "${z}"));
    assertThat(request(line)).isEqualTo(new JobRequest(3, command, false));
  }

  private static JobRequest request(String line) {
    CommandLine cohort = Cohort.commandLine();
    cohort.parseArgs(("run " + line).split(" ", -1));
    return cohort.getSubcommands().get("run").<RunCommand>getCommand().request();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-n 2 Main",
        "-np 3 -cp a:b -Dx=y -Xmx1g -ea Main -n 4 --help",
        "-n 1 -n 5 --class-path a -classpath b app.jar",
        "--api mpj -n 2 Old.java x"
      })
  void plainRunsMeanTheSameWithoutPicocli(String line) {
    assertThat(PlainRun.request(List.of(("run " + line).split(" ", -1)))).isEqualTo(request(line));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bench -n 2 run",
        "run Main",
        "run -n 2",
        "run -n 0 Main",
        "run -n 2 -cp -ea Main",
        "run -n 2 --api other Main",
        "run -n 2 --tag-output Main",
        "run -n 1 One : -n 1 Two"
      })
  void allElseIsLeftToPicocli(String line) {
    assertThat(PlainRun.request(List.of(line.split(" ", -1)))).isNull();
  }

  @Test
  void laterProgramsInheritWhatTheyDoNotSay() {
    JobRequest request =
        request(
            "-H a:2,b -x A=1 --wdir w -cp c -ea -n 1 One x : -n2 -x A=2 Two : -H d -cp e Six y");
    Optional<Path> folder = Optional.of(Path.of("w"));
    JavaCommand one = new JavaCommand(List.of("-ea"), List.of("c"), "One", List.of("x"));
    JavaCommand two = new JavaCommand(List.of(), List.of("c"), "Two", List.of());
    JavaCommand six = new JavaCommand(List.of(), List.of("e"), "Six", List.of("y"));
    assertThat(request.cluster().hosts()).containsExactly(new Host("a", 2), new Host("b", 1));
    assertThat(request.parts())
        .containsExactly(
            new JobPart(1, one, List.of(), Map.of("A", "1"), folder),
            new JobPart(2, two, List.of(), Map.of("A", "2"), folder),
            new JobPart(
                JobPart.ALL_SLOTS, six, List.of(new Host("d", 1)), Map.of("A", "1"), folder));
  }

  @ParameterizedTest
  @ValueSource(strings = {":", "a : b", ": -v file", ": -n 3", ": -n x file", ": --timeout x"})
  void aColonThatNoProgramFollowsIsAnArgument(String arguments) {
    assertThat(request("-n 1 Main " + arguments).parts())
        .singleElement()
        .extracting(part -> String.join(" ", part.command().arguments()))
        .isEqualTo(arguments);
  }

  @ParameterizedTest
  @CsvSource({"-host a -hosts b:2, -H a -H b:2", "-n 1 -wdir w, -n 1 --wdir w", "-ppn 3, -N 3"})
  void mpirunsSpellingsAreUnderstood(String theirs, String ours) {
    assertThat(request(theirs + " Main")).isEqualTo(request(ours + " Main"));
  }

  @Test
  void networkOptionsBecomeProperties() {
    String line = "-n 2 --transport tcp --interface ib0 --ports 5000-5009 --verbose Main";
    assertThat(request(line).parts().getFirst().command().options())
        .containsExactly(
            "-Dcohort.transport=tcp",
            "-Dcohort.interface=ib0",
            "-Dcohort.ports=5000-5009",
            "-Dcohort.verbose=true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-n12", "-np12", "-n=12", "--ranks=12"})
  void theNumberOfRanksMayJoinItsOption(String option) {
    JavaCommand command = new JavaCommand(List.of(), List.of(), "Main", List.of("-n3"));
    assertThat(request(option + " -cp  Main -n3")).isEqualTo(new JobRequest(12, command, false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --help        | 0 | Run a program on several ranks
          run --help    | 0 | --tag-output
          bench --help  | 0 | CASE:BYTES
          help          | 0 | Run a program on several ranks
          help run      | 0 | --tag-output
          help submit   | 0 | --installed
          help walk     | 2 | Unknown subcommand 'walk'
          --version     | 0 | on Java 25
          run -n 0 Main | 2 | '0' is not a positive number
          run -n0 Main  | 2 | '0' is not a positive number
          run Main      | 2 | Missing required option
          run -n 2      | 2 | PROGRAM
          run -n 1 --timeout soon A            | 2 | is not a time
          run -n 1 -x NO_SUCH_VARIABLE A       | 2 | it is not set
          run -n 1 A : -n 1 --transport tcp B  | 2 | is for the whole job
          run --hosts a:x A                    | 1 | cohort: the list 'a:x': 'x' is not a whole number
          run --hosts=-oProxyCommand A         | 1 | is not a host's name
          run --hostfile none A                | 1 | cohort: there is no hostfile none
          run -hostfile none A                 | 1 | cohort: there is no hostfile none
          run -machinefile none A              | 1 | cohort: there is no hostfile none
          run -f none A                        | 1 | cohort: there is no hostfile none
          submit --bind-to core A              | 2 | --bind-to is for cohort run
          submit -H a A                        | 2 | given with --nodes
          submit A : -n 1 --wait B             | 2 | --wait is for the whole job
          submit A : -n 1 --zzz B              | 2 | Unknown option: '--zzz'
          submit --installed --api mpj A       | 2 | --installed takes no
          submit --trace a.txt A               | 1 | must end in .html or .json
          forget                               | 2 | Give either ids
          walk          | 2 | walk
          """)
  void helpAndMistakesAreAnswered(String line, int status, String answer) {
    StringWriter text = new StringWriter();
    CommandLine cohort =
        Cohort.commandLine().setOut(new PrintWriter(text)).setErr(new PrintWriter(text));
    assertThat(cohort.execute(line.split(" ", -1))).isEqualTo(status);
    assertThat(text.toString()).contains(answer);
    if (status == 2) {
      assertThat(text.toString().replaceFirst("Did you mean.*\\R", ""))
          .hasLineCount(2)
          .contains("--help");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          submt A                | submt       | Did you mean: cohort submit
          --verison              | --verison   | Possible solutions: --version
          run -n 1 --tag-ouput A | --tag-ouput | Possible solutions: --tag-output
          bench -n 2 --bufers    | --bufers    | Possible solutions: --buffers
          submit --instaled A    | --instaled  | --installed
          """)
  void aMistypedWordGetsASuggestion(String line, String mistyped, String suggestion) {
    StringWriter text = new StringWriter();
    CommandLine cohort = Cohort.commandLine().setErr(new PrintWriter(text));
    assertThat(cohort.execute(line.split(" ", -1))).isEqualTo(2);
    assertThat(text.toString()).containsSubsequence("cohort: ", mistyped, suggestion, "--help");
  }

  @Test
  void theJvmsOwnFlagsAreNotMistyped() {
    JobRequest request = request("-n 1 --enable-preview --show-version Main");
    assertThat(request.parts().getFirst().command().options())
        .containsExactly("--enable-preview", "--show-version");
  }
}
