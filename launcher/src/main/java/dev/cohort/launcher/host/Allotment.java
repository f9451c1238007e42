package dev.cohort.launcher.host;

import dev.cohort.launcher.program.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a host that a job has been given. It reaches the launcher as one of the ranks' JVM
 * options, and so can be handed down to a job that they start.
 *
 * @param cores how many cores the job has
 * @param among how many the host has, between which its memory is divided
 * @param threads the list of those cores' hardware threads, or empty if ranks are not bound
 */
public record Allotment(int cores, int among, String threads) {
  private static final String OPTION = "-Dcohort.allotment=";

  /** A host may be declared to have far more cores than its memory would serve. */
  private static final long LEAST_MEMORY_PER_CORE = 512L << 20;

  /** Returns the allotment that JVM options state, if they do. */
  static @Nullable Allotment in(List<String> options) {
    for (String option : options) {
      if (option.startsWith(OPTION)) {
        String[] parts = option.substring(OPTION.length()).split("/", -1);
        return new Allotment(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), parts[2]);
      }
    }
    return null;
  }

  /** Returns the JVM option that states it. */
  public String option() {
    return OPTION + cores + "/" + among + "/" + threads;
  }

  Resources shareOf(Resources host) {
    long memory = cores * Math.max(host.memory() / among, LEAST_MEMORY_PER_CORE);
    return new Resources(Math.min(cores, host.processors()), Math.min(memory, host.memory()));
  }
}
