package dev.cohort.launcher;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One program of a job.
 *
 * @param ranks how many processes run it, or {@link #ALL_SLOTS}
 * @param command what each of them runs
 * @param hosts where they run; if it is empty, on the slots of the job's cluster that are left
 * @param environment variables to add to their environment
 * @param folder their working folder, which every host must have; by default the launcher's, or the
 *     home folder on a host that lacks that
 */
public record JobPart(
    int ranks,
    JavaCommand command,
    List<Host> hosts,
    Map<String, String> environment,
    Optional<Path> folder) {
  /** One rank for each free slot. */
  public static final int ALL_SLOTS = -1;

  /** Checks the number of ranks and the variables, and copies the collections. */
  public JobPart {
    if (ranks < 1 && ranks != ALL_SLOTS) {
      throw new LaunchException("a job needs at least 1 rank, not " + ranks);
    }
    hosts = List.copyOf(hosts);
    environment = Map.copyOf(environment);
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      if (!variable.getKey().matches("[^=\0]+") || variable.getValue().contains("\0")) {
        throw new LaunchException("cannot set the variable '" + variable.getKey() + "'");
      }
    }
  }

  /** Makes a part that leaves all else to its job. */
  public JobPart(int ranks, JavaCommand command) {
    this(ranks, command, List.of(), Map.of(), Optional.empty());
  }

  /** Returns this part with another command. */
  public JobPart running(JavaCommand other) {
    return new JobPart(ranks, other, hosts, environment, folder);
  }
}
