package dev.cohort.launcher.host;

import dev.cohort.mpi.control.HostName;
import dev.cohort.mpi.control.JobFolder;
import java.io.Serializable;
import java.util.List;

/**
 * What tells whether two names lead to one host. Each agent makes a job's folder as its mark and
 * then looks for others, so of two on one host, at least one sees the other's.
 *
 * @param hostName what the host calls itself
 * @param mark the name of the folder that was made there, or empty
 * @param seen the names of the user's job folders there
 */
public record Whereabouts(String hostName, String mark, List<String> seen) implements Serializable {
  /** Looks round this host. */
  public static Whereabouts here(String mark) {
    List<String> seen =
        JobFolder.live().stream().map(folder -> String.valueOf(folder.getFileName())).toList();
    return new Whereabouts(HostName.get(), mark, seen);
  }

  /** Neither sign will do alone: containers may share a name, and hosts a file system. */
  public boolean isWith(Whereabouts other) {
    return hostName.equals(other.hostName)
        && (seen.contains(other.mark) || other.seen.contains(mark));
  }
}
