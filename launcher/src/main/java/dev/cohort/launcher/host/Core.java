package dev.cohort.launcher.host;

import dev.cohort.launcher.program.Resources;
import dev.cohort.mpi.control.Processors;
import java.util.List;

/**
 * A core, and where it lies. Each thing is numbered as the first of its hardware threads is.
 *
 * @param number its number
 * @param threads the list of its hardware threads, or empty if nothing can be bound to it
 * @param cache its last-level cache
 * @param numa its NUMA domain
 */
public record Core(int number, String threads, int cache, int numa) {
  /** Returns the cores that this process may use, or none if the system does not say. */
  public static List<Core> available() {
    List<Core> all = new Topology(Topology.SYSTEM, Processors.allowed()).describe();
    return all.subList(0, Math.min(all.size(), Resources.available().processors()));
  }
}
