package dev.cohort.launcher.program;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.mpi.control.RankMain;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Recovers the command that started this JVM. */
public final class OwnCommand {
  private static final String SOURCE_LAUNCHER = "^jdk\\.compiler/\\S+SourceLauncher ";

  /** A debugger's port serves one JVM only. The rest is what {@code java} adds by itself. */
  private static final List<String> NOT_FOR_RANKS =
      List.of("-agentlib:jdwp", "-Xrunjdwp", "-Djdk.module.main=", "-Djdk.internal.javac.");

  private OwnCommand() {}

  /** Returns this JVM's options, class path, program and arguments. */
  public static JavaCommand get() {
    String classPath = System.getProperty("java.class.path");
    // The program and its arguments, joined by spaces.
    String joined = System.getProperty("sun.java.command");
    String command = joined.replaceFirst(SOURCE_LAUNCHER, "");
    String program;
    if (!command.equals(joined)) {
      program = command.replaceFirst("(?s)(?<=\\.java) .*", "");
    } else if (classPath.endsWith(".jar") && command.startsWith(classPath)) {
      program = classPath;
    } else {
      program = command.split(" ", 2)[0];
    }
    List<String> arguments =
        command.equals(program)
            ? List.of()
            : arguments(command.substring(program.length() + 1), systemWords());
    String module = System.getProperty("jdk.module.main");
    if (module != null && program.equals(module)) {
      program += "/" + System.getProperty("jdk.module.main.class");
    }
    return new JavaCommand(options(), JavaCommand.splitPath(classPath), program, arguments);
  }

  /** Finds where the arguments divide, from the last words of the process's command line. */
  static List<String> arguments(String joined, List<String> words) {
    int length = -1;
    int first = words.size();
    while (first > 0 && length < joined.length()) {
      length += words.get(--first).length() + 1;
    }
    List<String> last = words.subList(first, words.size());
    boolean found = !last.isEmpty() && String.join(" ", last).equals(joined);
    return found ? last : List.of(joined.split(" ", -1));
  }

  private static List<String> systemWords() {
    try {
      // On Linux, ProcessHandle gives up on a long command line, and at an empty argument.
      byte[] bytes = Files.readAllBytes(Path.of("/proc/self/cmdline"));
      String line = new String(bytes, 0, bytes.length - 1, RankCommand.COMMAND_CHARSET);
      return List.of(line.split("\0", -1));
    } catch (IOException e) {
      return ProcessHandle.current().info().arguments().stream().flatMap(Stream::of).toList();
    }
  }

  private static List<String> options() {
    List<String> options =
        new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    RankCommand.optionsIn(System.getenv()).forEach(options::remove);
    options.removeIf(option -> NOT_FOR_RANKS.stream().anyMatch(option::startsWith));
    // An embedding program's hooks, such as "exit", are listed too.
    options.removeIf(option -> !option.startsWith("-"));
    Module library = RankMain.class.getModule();
    if (library.isNamed()) {
      options.add("--enable-native-access=" + library.getName());
    }
    return options;
  }
}
