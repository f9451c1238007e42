package dev.cohort.launcher;

import dev.cohort.launcher.host.HostJob;
import dev.cohort.launcher.job.Job;
import dev.cohort.launcher.program.Executable;
import dev.cohort.launcher.program.Resources;
import dev.cohort.mpi.control.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs jobs: {@code mpiexec}. */
public final class Launcher {
  private Launcher() {}

  /**
   * Runs a job to its end. However this call ends, no rank and no file of the job remains.
   *
   * @throws LaunchException if the request cannot be met; what a host finds wrong is an outcome
   * @throws InterruptedException if this thread was interrupted, which ends the job
   */
  public static Outcome run(JobRequest request, Streams streams) throws InterruptedException {
    List<Executable> programs = new ArrayList<>();
    for (JobPart part : request.parts()) {
      if (part.hosts().isEmpty() && request.cluster().hosts().isEmpty()) {
        Resources.available().requireRoomFor(part.ranks());
      }
      try {
        programs.add(Executable.of(part.command()));
      } catch (IOException e) {
        throw new LaunchException("cannot start the job: " + e.getMessage(), e);
      }
    }
    Job job = new Job(request, streams, null);
    Thread onShutdown = new Thread(job::cancelAtExit, "cohort-cancel");
    Runtime.getRuntime().addShutdownHook(onShutdown);
    try {
      return job.run(programs);
    } finally {
      ProgressLine.standard().show("");
      try {
        Runtime.getRuntime().removeShutdownHook(onShutdown);
      } catch (IllegalStateException ignored) {
        // The hook is running.
      }
    }
  }

  /** Runs a job on this process's own streams, reports any failure, and returns the status. */
  public static int runInForeground(JobRequest request) throws InterruptedException {
    return runInForeground(request, true);
  }

  /** The same, but rank 0's standard input may be an empty one. */
  public static int runInForeground(JobRequest request, boolean sharesInput)
      throws InterruptedException {
    HostJob.prepare();
    try {
      Outcome outcome = run(request, Streams.standard(sharesInput));
      return outcome.message().isEmpty()
          ? outcome.status()
          : report(new Failure(outcome.status(), outcome.message()));
    } catch (LaunchException e) {
      return report(new Failure(1, String.valueOf(e.getMessage())));
    }
  }

  private static int report(Failure failure) {
    System.err.print(failure.report());
    return failure.status();
  }
}
