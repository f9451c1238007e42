package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Program;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Compiles and runs each block of Java in the README and the docs. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it runs commands in a POSIX shell")
class SamplesTest extends CommandFixture {
  private static final int RANKS = 4;

  static Stream<Sample> programs() throws IOException {
    return Sample.all().stream().filter(Sample::isProgram);
  }

  static Stream<Sample> tests() throws IOException {
    return Sample.all().stream().filter(sample -> !sample.isProgram() && sample.isTest());
  }

  static Stream<Sample> statements() throws IOException {
    return Sample.all().stream().filter(sample -> !sample.isProgram() && !sample.isTest());
  }

  @ParameterizedTest
  @MethodSource("programs")
  void aProgramPrintsWhatItsPageSays(Sample sample) throws Exception {
    List<String> commands =
        sample.commands().isEmpty()
            ? List.of("cohort run -n " + RANKS + " Sample.java")
            : sample.commands();
    write(first("(\\w+\\.java)", String.join(" ", commands)), sample.code());
    List<String> printed = new ArrayList<>();
    for (String command : commands) {
      // The shell's arguments stand for the command.
      String line = command.replaceAll("(^|(?<=[&|;] ))(\\./)?cohort ", "\"\\$@\" ");
      Run run =
          start(join(List.of("sh", "-c", line, "sh"), cohortCommand().toArray(String[]::new)));
      printed.addAll(run.reading().quietLines());
    }
    if (!sample.output().isEmpty()) {
      assertThat(printed).containsExactlyInAnyOrderElementsOf(sample.output());
    }
  }

  @ParameterizedTest
  @MethodSource("statements")
  void statementsRunOnEveryRank(Sample sample) throws Exception {
    try (URLClassLoader classes = compile(sample, "Statements")) {
      Class<?> statements = classes.loadClass("sample.Statements");
      Mpi.run(RANKS, (Program) statements.getConstructor(Path.class).newInstance(work));
    }
  }

  @ParameterizedTest
  @MethodSource("tests")
  void aTestPasses(Sample sample) throws Exception {
    String name = first("class (\\w+)", sample.code());
    try (URLClassLoader classes = compile(sample, name)) {
      Events tests =
          EngineTestKit.engine("junit-jupiter")
              .selectors(selectClass(classes.loadClass("sample." + name)))
              .execute()
              .testEvents();
      assertThat(tests.failed().list()).isEmpty();
      assertThat(tests.succeeded().count()).isPositive();
    }
  }

  @Test
  void aBlockIsReadWithItsCommentAndItsConsole() {
    String page =
        """
        <!-- sample
        $ prepare
        try { SAMPLE } finally {}
        -->
        ```java
        one();
        ```

        ```console
        $ run
        done
        ```
        <!-- Some other comment. -->
        ```java
        two();
        ```
        """;
    assertThat(Sample.in("a.md", page))
        .containsExactly(
            new Sample(
                "a.md:5",
                "try { \none();\n } finally {}\n\n",
                List.of("prepare", "run"),
                List.of("done")),
            new Sample("a.md:14", "\ntwo();\n", List.of(), List.of()));
  }

  private URLClassLoader compile(Sample sample, String name) throws IOException {
    String source = sample.asClass("sample");
    Path file = write(name + ".java", source);
    StringWriter messages = new StringWriter();
    PrintWriter log = new PrintWriter(messages);
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(log, log, "-proc:none", "-cp", CLASS_PATH, "-d", work.toString(), file.toString());
    assertThat(status).as("%s%n%s", sample, messages).isZero();
    return new URLClassLoader(new URL[] {work.toUri().toURL()}, getClass().getClassLoader());
  }

  private static String first(String pattern, String text) {
    MatchResult found = Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow();
    return found.group(1);
  }
}
