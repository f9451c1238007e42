package dev.cohort.launcher.job;

import dev.cohort.launcher.program.Executable;
import dev.cohort.launcher.program.RankCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The variables that follow a job to other hosts, and into the jobs that it spawns. */
final class Variables {
  /** The ranks' property that names the variables that they were given. */
  private static final String PROPERTY = "cohort.variables";

  /** No variable's name has it. */
  private static final String SEPARATOR = "=";

  private Variables() {}

  /** Returns a program whose ranks know which variables to hand down. */
  static Executable noted(Executable program, Map<String, String> given) {
    return given.isEmpty()
        ? program
        : program.withOption("-D" + PROPERTY + "=" + String.join(SEPARATOR, given.keySet()));
  }

  /** Adds the JVM options that ranks on this host inherit, so that all ranks are alike. */
  static Map<String, String> forOtherHost(Map<String, String> given) {
    return withOwn(RankCommand.OPTION_VARIABLES, given);
  }

  /** Adds the variables that this rank was given. */
  static Map<String, String> forChild(Map<String, String> given) {
    return withOwn(List.of(System.getProperty(PROPERTY, "").split(SEPARATOR, -1)), given);
  }

  private static Map<String, String> withOwn(List<String> names, Map<String, String> given) {
    Map<String, String> all = new HashMap<>(given);
    for (String name : names) {
      String value = System.getenv(name);
      if (value != null) {
        all.putIfAbsent(name, value);
      }
    }
    return all;
  }
}
