package dev.cohort.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how ranks reach each other. Each is a system property of the ranks. */
final class NetworkOptions {
  enum Transport {
    AUTO,
    TCP
  }

  @Option(
      names = "--transport",
      paramLabel = "auto|tcp",
      description = "With tcp, ranks of one host use TCP too, and not shared memory.")
  private @Nullable Transport transport;

  @Option(
      names = "--interface",
      paramLabel = "NAME",
      description = "The network interface for TCP (default: the fastest that reaches the peer).")
  private @Nullable String networkInterface;

  @Option(
      names = "--ports",
      paramLabel = "LOW-HIGH",
      description = "The ports on which ranks listen (default: any).")
  private @Nullable String ports;

  @Option(names = "--verbose", description = "Show how the ranks reach each other.")
  private boolean verbose;

  List<String> jvmOptions() {
    List<String> options = new ArrayList<>();
    add(options, "transport", transport == null ? null : transport.name().toLowerCase(Locale.ROOT));
    add(options, "interface", networkInterface);
    add(options, "ports", ports);
    add(options, "verbose", verbose ? "true" : null);
    return options;
  }

  private static void add(List<String> options, String property, @Nullable Object value) {
    if (value != null) {
      options.add("-Dcohort." + property + "=" + value);
    }
  }
}
