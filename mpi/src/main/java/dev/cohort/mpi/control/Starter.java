package dev.cohort.mpi.control;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells from a process's environment which other launcher has started it, if any. */
public final class Starter {
  /** The variables by which the launchers of PMIx and of Cray give a process its rank. */
  private static final List<String> OTHER_RANKS =
      List.of("PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE");

  private static final String CURE =
      "type `cohort run -n N PROGRAM`, `srun --mpi=pmi2 java ...` or MPICH's `mpiexec -n N java"
          + " ...`, or give java -Dcohort.ranks=1 for separate jobs of one rank";

  private Starter() {}

  /** Tells whether a variable is another launcher's word on a process's rank. */
  public static boolean tellsRank(String variable) {
    return variable.startsWith("PMI_")
        || variable.startsWith("OMPI_COMM_WORLD_")
        || OTHER_RANKS.contains(variable);
  }

  /** Tells whether this process has a socket to a PMI server. */
  static boolean offersPmi(Map<String, String> environment) {
    String descriptor = environment.get("PMI_FD");
    if (descriptor == null) {
      return false;
    }
    // The children of a rank inherit the variable, but not the socket.
    Path open = Path.of("/proc/self/fd");
    try {
      return !Files.isDirectory(open)
          || Files.readSymbolicLink(open.resolve(descriptor)).toString().startsWith("socket:");
    } catch (IOException closed) {
      return false;
    }
  }

  /** Tells whether this process is one of the several tasks of an srun, and not a user's shell. */
  private static boolean isOneOfSlurmsTasks(Map<String, String> environment) {
    return isSeveral(environment, "SLURM_STEP_NUM_TASKS")
        && !environment.containsKey("SLURM_PTY_PORT");
  }

  /** Says what to type, if a launcher has started several processes that cannot find each other. */
  static Optional<String> complaint(Map<String, String> environment) {
    String cause;
    if (environment.containsKey("OMPI_COMM_WORLD_SIZE")) {
      cause =
          isSeveral(environment, "OMPI_COMM_WORLD_SIZE")
              ? "Open MPI's mpirun started this process, and speaks only PMIx"
              : null;
    } else if (isSeveral(environment, "PMI_SIZE") || environment.containsKey("PMI_PORT")) {
      cause = "a launcher started this process, but left it no socket in PMI_FD";
    } else if (environment.containsKey("SLURM_STEP_NUM_TASKS")) {
      cause = isOneOfSlurmsTasks(environment) ? "srun started this process without PMI" : null;
    } else {
      cause =
          OTHER_RANKS.stream().anyMatch(environment::containsKey)
              ? "the launcher that started this process does not speak PMI-1"
              : null;
    }
    return cause == null
        ? Optional.empty()
        : Optional.of(cause + ", so the ranks cannot find each other: " + CURE);
  }

  private static boolean isSeveral(Map<String, String> environment, String count) {
    return !environment.getOrDefault(count, "1").equals("1");
  }
}
