package dev.cohort.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.launcher.JavaCommand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/**
 * The classes under test as users have them: in jars, which {@code scripts/command.sh} starts from
 * ahead-of-time caches. The first test JVM that finds them out of date makes them for all.
 */
final class TestedCommand {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Path FOLDER = Path.of("target/tested").toAbsolutePath();
  private static final Path LIB = FOLDER.resolve("lib");

  private static final String FOR_TESTS_ONLY = ".*/(test-classes|(junit|assertj|byte-buddy)-[^/]*)";

  /** The words that stand for {@code cohort}. */
  static final List<String> WORDS =
      OS.WINDOWS.isCurrentOs()
          ? List.of(
              CommandFixture.jdkTool("java"),
              "-cp",
              CommandFixture.CLASS_PATH,
              Cohort.class.getName())
          : prepared();

  private TestedCommand() {}

  private static List<String> prepared() {
    try {
      Files.createDirectories(LIB);
      try (FileChannel lock = FileChannel.open(FOLDER.resolve("lock"), CREATE, WRITE)) {
        var _ = lock.lock();
        Path stamp = FOLDER.resolve("stamp");
        List<Path> entries = entries();
        String state = stateOf(entries);
        if (!Files.exists(stamp) || !Files.readString(stamp).equals(state)) {
          Files.deleteIfExists(stamp);
          install(entries);
          Files.writeString(stamp, state);
        }
      }
      return calling("start_command");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Path> entries() {
    return JavaCommand.splitPath(CommandFixture.CLASS_PATH).stream()
        .filter(entry -> !entry.isEmpty() && !entry.matches(FOR_TESTS_ONLY))
        .map(Path::of)
        .toList();
  }

  private static String stateOf(List<Path> entries) throws IOException {
    List<Path> sources = new ArrayList<>(entries);
    sources.add(ROOT.resolve("scripts"));
    sources.add(Path.of(System.getProperty("java.home"), "release"));
    StringBuilder state = new StringBuilder();
    for (Path source : sources) {
      try (Stream<Path> files = Files.walk(source)) {
        long times = files.mapToLong(file -> file.toFile().lastModified()).sum();
        state.append(source).append(' ').append(times).append('\n');
      }
    }
    return state.toString();
  }

  private static void install(List<Path> entries) throws IOException {
    try (Stream<Path> old = Files.list(LIB)) {
      for (Path jar : old.toList()) {
        Files.delete(jar);
      }
    }
    for (Path entry : entries) {
      if (Files.isDirectory(entry)) {
        Path module = entry.getParent().getParent().getFileName();
        pack(entry, LIB.resolve("cohort-" + module + "-0.jar"));
      } else {
        Files.copy(entry, LIB.resolve(entry.getFileName()));
      }
    }
    Path log = FOLDER.resolve("log");
    ProcessBuilder recording = new ProcessBuilder(calling("make_caches")).redirectErrorStream(true);
    recording.redirectOutput(log.toFile()).start().onExit().join();
    assertThat(FOLDER).as(Files.readString(log)).isDirectoryContaining("glob:**.aot");
  }

  static void pack(Path classes, Path jar) {
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    String[] words = {"-c", "-0", "-f", jar.toString(), "-C", classes.toString(), "."};
    assertThat(tool.run(System.out, System.err, words)).isZero();
  }

  private static List<String> calling(String function) {
    String prelude =
        "root=$1 jdk=$2 lib=$3/lib caches=$3; shift 3; . \"$root/scripts/command.sh\"; ";
    return List.of(
        "/bin/sh",
        "-euc",
        prelude + function + " \"$@\"",
        "cohort",
        ROOT.toString(),
        System.getProperty("java.home"),
        FOLDER.toString());
  }
}
