package dev.cohort.launcher;

import java.nio.file.Path;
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
 * @param trace the file, a page or Chrome's JSON by its extension, that gets a picture of the job
 */
public record JobRequest(
    List<JobPart> parts,
    Cluster cluster,
    Mapping mapping,
    Optional<Duration> timeout,
    boolean tagOutput,
    Optional<Path> trace) {
  /** Checks that there is a program. */
  public JobRequest {
    parts = List.copyOf(parts);
    if (parts.isEmpty()) {
      throw new LaunchException("a job needs a program");
    }
  }

  /** Makes a request for a job that is not traced. */
  public JobRequest(
      List<JobPart> parts,
      Cluster cluster,
      Mapping mapping,
      Optional<Duration> timeout,
      boolean tagOutput) {
    this(parts, cluster, mapping, timeout, tagOutput, Optional.empty());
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
