package dev.cohort.conformance;

/** Which ranks of the world share memory in this run of the suite. */
final class Placement {
  private Placement() {}

  static boolean shareMemory(int rank, int other) {
    if (System.getProperty("cohort.transport", "auto").equals("tcp")) {
      return rank == other;
    }
    String hosts = System.getProperty("cohort.pretendHosts", "a");
    return hosts.charAt(rank % hosts.length()) == hosts.charAt(other % hosts.length());
  }
}
