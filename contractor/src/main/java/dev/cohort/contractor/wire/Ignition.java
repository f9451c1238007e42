package dev.cohort.contractor.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.contractor.ContractorException;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.program.Executable;
import dev.cohort.launcher.program.RankCache;
import dev.cohort.launcher.program.RankCommand;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Starts an executive where there is none. */
public final class Ignition {
  /** The line that a new executive writes once some executive listens. Any other is its error. */
  public static final String READY = "ready";

  /** The property that tells a job's processes the executive's class path. */
  public static final String CLASS_PATH = "cohort.executive.path";

  /** The executive serves later submits too, so it keeps no more of the first one's variables. */
  private static final String KEPT_VARIABLES =
      "HOME|USER|LOGNAME|SHELL|PATH|LANG|LC_.*|TZ|TMPDIR|XDG_.*|COHORT_.*|JAVA_HOME"
          + "|SSH_AUTH_SOCK|KRB5CCNAME|SystemRoot";

  /** Neither Ctrl-C nor the end of the login may reach it. */
  private static final String DETACH =
      "command -v setsid >/dev/null && exec setsid \"$@\"; trap '' INT HUP; exec \"$@\"";

  /** A class of each library that only the executive needs. */
  private static final List<String> LIBRARIES = List.of("org.sqlite.JDBC", "org.tomlj.Toml");

  private static final int ATTEMPTS = 3;

  private Ignition() {}

  /**
   * Connects to the executive, and starts it if need be.
   *
   * @param evenIfStopped whether to start one that its user has stopped
   */
  public static SocketChannel connect(Home home, boolean evenIfStopped) {
    for (int attempt = 0; ; attempt++) {
      try {
        return home.connect();
      } catch (IOException absent) {
        if (attempt == ATTEMPTS) {
          throw new ContractorException("cannot reach the executive: " + absent, absent);
        }
        if (!evenIfStopped && Files.exists(home.stopped())) {
          throw new ContractorException("the executive on " + Home.hostName() + " was stopped");
        }
        start(home);
      }
    }
  }

  /**
   * Returns the executive's class path. The {@code cohort} command has the libraries in a folder of
   * their own, where no other class path meets them.
   */
  public static List<String> classPath() {
    if (System.getProperty(CLASS_PATH) != null) {
      return JavaCommand.splitPath(System.getProperty(CLASS_PATH));
    }
    Set<String> entries = new LinkedHashSet<>(Executable.cohort());
    String own = JavaCommand.entryOf(Ignition.class);
    entries.add(own);
    entries.addAll(Executable.openMp());
    File[] beside = Path.of(own).resolveSibling("executive").toFile().listFiles();
    if (beside != null) {
      Arrays.stream(beside).map(File::getPath).sorted().forEach(entries::add);
      return List.copyOf(entries);
    }
    for (String name : LIBRARIES) {
      entries.add(
          JavaCommand.findEntry(name)
              .orElseThrow(
                  () -> new ContractorException("the executive needs the jar with " + name)));
    }
    return List.copyOf(entries);
  }

  /** Returns the command that runs one of this module's own programs. */
  public static List<String> java(String mainClass, String... arguments) {
    List<String> words = new ArrayList<>(List.of(RankCommand.JAVA));
    words.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-XX:+NeverActAsServerClassMachine", "-Xms16m"));
    words.add("-XX:-ShrinkHeapInSteps");
    words.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:+DisplayVMOutputToStderr"));
    words.addAll(List.of("-Xlog:disable", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8"));
    String rankCache = System.getProperty(RankCache.PROPERTY);
    if (rankCache != null) {
      words.add("-D" + RankCache.PROPERTY + "=" + rankCache);
    }
    words.addAll(List.of("-cp", String.join(File.pathSeparator, classPath()), mainClass));
    words.addAll(List.of(arguments));
    return words;
  }

  private static void start(Home home) {
    List<String> words = new ArrayList<>();
    if (File.separatorChar == '/') {
      words.addAll(List.of("/bin/sh", "-c", DETACH, "sh"));
    }
    words.addAll(java("dev.cohort.contractor.executive.Executive"));
    ProcessBuilder command = new ProcessBuilder(words).directory(home.own().toFile());
    Map<String, String> environment = command.environment();
    environment.keySet().removeIf(name -> !name.matches(KEPT_VARIABLES));
    if (home.isChosen()) {
      environment.put(Home.VARIABLE, home.root().toString());
    }
    if (!"UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
      environment.put("LC_ALL", "C.UTF-8");
    }
    try {
      home.prepare();
      Process process = command.redirectError(Redirect.appendTo(home.log().toFile())).start();
      process.getOutputStream().close();
      try (BufferedReader said = process.inputReader(UTF_8)) {
        String line = said.readLine();
        if (!READY.equals(line)) {
          throw new ContractorException(
              line == null ? "the executive died as it started: see " + home.log() : line);
        }
      }
    } catch (IOException e) {
      throw new ContractorException(
          "cannot start the executive in %s (%s): set %s to a folder of your own"
              .formatted(home.root(), e, Home.VARIABLE),
          e);
    }
  }
}
