package dev.cohort.launcher;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A job to launch.
 *
 * @param parts its programs, whose ranks follow each other in one world
 * @param cluster its hosts
 * @param mapping how ranks are dealt to them
 * @param timeout the time after which the job is ended, with status 124
 * @param tagOutput whether each line of output begins with its rank
 */
public record JobRequest(
    List<JobPart> parts,
    Cluster cluster,
    Mapping mapping,
    Optional<Duration> timeout,
    boolean tagOutput) {
  /** Checks that there is a program. */
  public JobRequest {
    parts = List.copyOf(parts);
    if (parts.isEmpty()) {
      throw new LaunchException("a job needs a program");
    }
  }

  /** Makes a request for one program on this host. */
  public JobRequest(int ranks, JavaCommand command, boolean tagOutput) {
    this(
        List.of(new JobPart(ranks, command)),
        Cluster.LOCAL,
        Mapping.DEFAULT,
        Optional.empty(),
        tagOutput);
  }
}
