package mpi;

import dev.cohort.compat.Views;
import dev.cohort.mpi.Launch;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the command of a spawn. What is wrong with it is left for the spawn, so all ranks hear. */
final class JavaCommands {
  /** The options of {@code java} whose value may be the next word. */
  private static final Set<String> WITH_VALUE =
      Set.of(
          "--add-modules",
          "--add-exports",
          "--add-opens",
          "--enable-native-access",
          "--module-path");

  private JavaCommands() {}

  /** A command other than {@code java} is taken as a class, a jar or a source file. */
  static Launch launch(String command, String[] argv, int ranks, Map<String, String> hints) {
    Deque<String> words = new ArrayDeque<>(List.of(argv));
    if (!command.matches("(.*[/\\\\])?java(\\.exe)?")) {
      words.addFirst(command);
    }
    List<String> options = new ArrayList<>();
    Path[] classPath = {};
    while (words.size() > 1 && words.getFirst().startsWith("-")) {
      String option = words.remove();
      if (option.matches("-cp|-classpath|--class-path")) {
        classPath = withFacade(words.remove());
      } else if (WITH_VALUE.contains(option)) {
        options.add(option + "=" + words.remove());
      } else if (!option.equals("-jar")) {
        options.add(option);
      }
    }
    String program = Objects.requireNonNullElse(words.poll(), "");
    return Launch.of(program, ranks, words.toArray(String[]::new))
        .withJvmOptions(options.toArray(String[]::new))
        .withClassPath(classPath)
        .withHosts(hints.getOrDefault("host", ""))
        .withFolder(Path.of(hints.getOrDefault("wdir", "")));
  }

  private static Path[] withFacade(String classPath) {
    Stream<Path> entries = Stream.of(classPath.split(java.io.File.pathSeparator, -1)).map(Path::of);
    return Stream.concat(Stream.of(MPI.class, Views.class).map(JavaCommands::entryOf), entries)
        .toArray(Path[]::new);
  }

  private static Path entryOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
