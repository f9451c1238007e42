package dev.cohort.conformance;

import java.util.List;
import java.util.stream.Stream;

/** Which ranks of the world share memory in this run of the suite. */
final class Placement {
  private Placement() {}

  /** Returns the JVM options that give another job this placement. */
  static List<String> options() {
    return Stream.of("cohort.transport", "cohort.pretendHosts")
        .filter(name -> System.getProperty(name) != null)
        .map(name -> "-D" + name + "=" + System.getProperty(name))
        .toList();
  }

  static boolean forcesTcp() {
    return System.getProperty("cohort.transport", "auto").equals("tcp");
  }

  static boolean shareMemory(int rank, int other) {
    if (forcesTcp()) {
      return rank == other;
    }
    String hosts = System.getProperty("cohort.pretendHosts", "a");
    return hosts.charAt(rank % hosts.length()) == hosts.charAt(other % hosts.length());
  }
}
