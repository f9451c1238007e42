package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import picocli.CommandLine;

/** What the command offers a person at a terminal. */
class HelpTest extends CommandFixture {
  @Test
  void everySubcommandHasHelpAndAVersion() {
    askEach(Cohort.commandLine(), List.of());
  }

  private static void askEach(CommandLine command, List<String> path) {
    assertThat(answer(join(path, "--help"))).contains("Usage:", String.join(" ", path));
    if (!(command.getCommand() instanceof CommandLine.HelpCommand)) {
      assertThat(answer(join(path, "--version"))).contains(" on Java 25");
    }
    assertThat(command.getCommandSpec().usageMessage().description()).isNotEmpty();
    command.getSubcommands().forEach((name, child) -> askEach(child, join(path, name)));
  }

  private static String answer(List<String> words) {
    StringWriter text = new StringWriter();
    CommandLine command = Cohort.commandLine().setOut(new PrintWriter(text));
    assertThat(command.execute(words.toArray(String[]::new))).as("%s", words).isZero();
    return text.toString();
  }

  @Test
  void soHaveTheOldCommands() throws Exception {
    for (String name : List.of("mpirun", "mpjrun.sh", "mpijavac")) {
      assertThat(cohort(name, "--help").quietLines().getFirst()).startsWith("Usage: " + name);
      assertThat(cohort(name, "--version").quietLines().getFirst()).contains(" on Java 25");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void bashCompletesSubcommandsOptionsAndTheirValues() throws Exception {
    write("completion", String.join("\n", cohort("completion").quietLines()));

    assertThat(completions("ins")).containsExactly("inspect");
    assertThat(completions("run --hostf")).containsExactly("--hostfile");
    assertThat(completions("run -n 2 --transport t")).containsExactly("tcp");
    assertThat(completions("executive sto")).containsExactly("stop");
  }

  private List<String> completions(String typed) throws Exception {
    String script =
        """
        source ./completion
        COMP_LINE="cohort $1" COMP_WORDS=(cohort $1) COMP_POINT=${#COMP_LINE}
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_cohort 2>/dev/null
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    return start(List.of("bash", "-c", script, "bash", typed)).reading().quietLines();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aTerminalShowsTheProgressOfStaging() throws Exception {
    useOwnCache();
    Files.write(write("data/large", ""), new byte[3_000_000]);
    String program = "-cp data:\"$PROGRAMS\" '" + Programs.Echo.class.getName() + "'";
    environment.put("PROGRAMS", PROGRAMS);
    write("ssh", "exec sh");
    Run run = onTerminal("run -H far --ssh 'sh ssh' " + program);
    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("copying to other hosts, 1 of 3 MB").endsWith(" \r0/1 []\r\n");
  }

  /** Runs a command on a terminal of its own, whose bytes are the run's output. */
  private Run onTerminal(String words) throws IOException {
    List<String> quoted = new ArrayList<>();
    for (String word : cohortCommand()) {
      quoted.add("'" + word.replace("'", "'\\''") + "'");
    }
    environment.put("SHELL", "/bin/sh");
    String line = String.join(" ", quoted) + " " + words;
    return start(List.of("script", "-qec", line, "/dev/null")).reading();
  }
}
