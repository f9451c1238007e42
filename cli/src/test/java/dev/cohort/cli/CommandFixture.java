package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.launcher.JavaCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts real commands, and checks after each test that they have left no file. */
abstract class CommandFixture {
  static final String CLASS_PATH = System.getProperty("java.class.path");
  static final String PROGRAMS = JavaCommand.entryOf(Programs.class);

  /** The tests may themselves run in a scheduler's job. */
  private static final String NOT_INHERITED =
      ".*JAVA.*_OPTIONS|CLASSPATH|(SLURM|PBS|PMI|OMPI|HYDRA|I_MPI).*";

  /** The commands' current folder. */
  @TempDir Path work;

  /** Where the commands keep their jobs' folders. */
  @TempDir Path jobs;

  final Map<String, String> environment = new HashMap<>();
  private final List<Run> runs = new ArrayList<>();

  @AfterEach
  void nothingRemains() {
    try {
      assertThat(jobs).isEmptyDirectory();
    } finally {
      runs.forEach(Run::kill);
    }
  }

  /** Starts a command, and leaves its standard output unread. */
  Run start(List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(work.toFile());
    builder.environment().keySet().removeIf(name -> name.matches(NOT_INHERITED));
    builder.environment().put("COHORT_TMPDIR", jobs.toString());
    builder.environment().put("COHORT_HOME", work.resolve("state").toString());
    builder.environment().putAll(environment);
    runs.add(new Run(builder));
    return runs.getLast();
  }

  Run java(String... words) throws IOException {
    return start(join(List.of(jdkTool("java")), words)).reading();
  }

  Run cohort(String... words) throws IOException {
    return start(cohortCommand(words)).reading();
  }

  /** Runs one of the {@link Programs}. */
  Run launch(int ranks, Class<?> program, String... arguments) throws IOException {
    return start(launchCommand(ranks, program, arguments)).reading();
  }

  static List<String> launchCommand(int ranks, Class<?> program, String... arguments) {
    return runCommand("-n " + ranks, program, arguments);
  }

  /** Returns the command for one of the tests' programs, with options that spaces divide. */
  static List<String> runCommand(String options, Class<?> program, String... arguments) {
    List<String> run = join(cohortCommand("run"), options.split(" ", -1));
    return join(join(run, "-cp", PROGRAMS, program.getName()), arguments);
  }

  static List<String> cohortCommand(String... words) {
    return join(TestedCommand.WORDS, words);
  }

  static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  Path write(String name, String text) throws IOException {
    Path file = work.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /** Writes a shell script. Those in {@code bin} stand in for the commands of their names. */
  void script(String name, String text) throws IOException {
    assertThat(write(name, "#!/bin/sh\n" + text).toFile().setExecutable(true)).isTrue();
    environment.put("PATH", work.resolve("bin") + ":" + System.getenv("PATH"));
  }

  /** Keeps what a job stages on this host out of the user's own cache. */
  void useOwnCache() {
    environment.put("XDG_CACHE_HOME", work.resolve(".cache").toString());
  }

  void signal(String name, ProcessHandle... targets) throws IOException, InterruptedException {
    String[] pids = Stream.of(targets).map(target -> "" + target.pid()).toArray(String[]::new);
    start(join(List.of("sh", "-c", "kill -s \"$0\" \"$@\"", name), pids)).quietLines();
  }

  static List<String> join(List<String> first, String... rest) {
    List<String> all = new ArrayList<>(first);
    all.addAll(List.of(rest));
    return all;
  }
}
