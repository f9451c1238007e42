package dev.cohort.contractor.program;

import dev.cohort.launcher.program.RankCommand;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Asks this machine's {@code java} about a header's options, before a job waits for its turn. */
public final class JvmProbe {
  /** A JVM stops at the first option that it refuses. With this one last, it never starts. */
  private static final String LAST = "-Xss-probe";

  /** These open files as they are read. */
  private static final String UNTRIED = "-(Xlog|XX:Flags=|XX:VMOptionsFile=).*";

  private JvmProbe() {}

  /** Refuses a header that has an option which no JVM here would take. */
  public static void check(Header header) throws IOException {
    if (header.jvmOptions().isEmpty()) {
      return;
    }
    List<String> words =
        new ArrayList<>(List.of(RankCommand.JAVA, "-XX:+UnlockDiagnosticVMOptions"));
    header.jvmOptions().stream().filter(option -> !option.matches(UNTRIED)).forEach(words::add);
    words.add(LAST);
    Process java = new ProcessBuilder(words).redirectErrorStream(true).start();
    try (BufferedReader said = java.inputReader()) {
      List<String> lines = said.lines().filter(line -> !line.matches("(?i).*warning.*")).toList();
      if (!lines.isEmpty() && lines.stream().noneMatch(line -> line.contains(LAST))) {
        throw header
            .origin()
            .refusal(List.of("jvm-options"), "java refuses it: " + lines.getFirst());
      }
    }
  }
}
