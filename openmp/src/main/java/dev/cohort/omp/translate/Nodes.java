package dev.cohort.omp.translate;

import java.util.List;

/** How a launcher starts a translated program whose ranks are the nodes of one team. */
public final class Nodes {
  private static final String RUNTIME = "dev.cohort.omp.cluster.";

  /** The class that runs the program's main class. */
  public static final String STARTER = RUNTIME + "ClusterMain";

  /** Inlined into each other, these take seconds to compile, on cores that the program needs. */
  private static final List<String> NOT_INLINED =
      List.of(
          "replica.*", "wire.Post", "wire.Elements", "Meetings", "Regions*", "page.BarrierNotices");

  private Nodes() {}

  /** Returns the options for the nodes' JVMs. */
  public static List<String> jvmOptions() {
    return NOT_INLINED.stream()
        .map(classes -> "-XX:CompileCommand=dontinline," + RUNTIME + classes + "::*")
        .toList();
  }
}
