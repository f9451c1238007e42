package dev.cohort.launcher.program;

import com.sun.management.OperatingSystemMXBean;
import dev.cohort.launcher.LaunchException;
import dev.cohort.mpi.control.Assignment;
import java.lang.management.ManagementFactory;

/**
 * What the ranks on a host have between them.
 *
 * @param processors the number of processors
 * @param memory the memory in bytes
 */
public record Resources(int processors, long memory) {
  /** An idle JVM is resident at more than this, but shares some of it with the others. */
  private static final long SMALLEST_JVM_MIB = 40;

  /** Returns what this process may use. The JVM allows for affinity and for cgroup limits. */
  public static Resources available() {
    OperatingSystemMXBean system =
        (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    // A rank that spawns sees only its share of the processors.
    Assignment own = Assignment.ofThisProcess();
    int processors = own == null ? system.getAvailableProcessors() : own.host().processors();
    return new Resources(processors, system.getTotalMemorySize());
  }

  /** Returns these resources with no more than so many processors. */
  public Resources atMost(int limit) {
    return new Resources(Math.min(processors, limit), memory);
  }

  /** Refuses a number of ranks whose JVMs would not fit beside the launcher's, even when idle. */
  public void requireRoomFor(int ranks) {
    long mib = memory >> 20;
    long most = Math.max(0, mib / SMALLEST_JVM_MIB - 1);
    if (ranks > most) {
      throw new LaunchException(
          ("cannot start a job of size %d: each JVM needs at least %d MiB, and the job may use %d MiB,"
                  + " which holds the launcher and at most %d ranks")
              .formatted(ranks, SMALLEST_JVM_MIB, mib, most));
    }
  }
}
