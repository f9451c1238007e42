package dev.cohort.cli;

import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.LiveJob;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code cohort inspect}. */
@Command(name = "inspect", description = "Show what each rank of a running job is doing.")
final class InspectCommand implements Callable<Integer> {
  @Parameters(paramLabel = "JOB", description = "The job, as `cohort ps` names it.")
  private String id = "";

  @Override
  public Integer call() throws InterruptedException {
    for (LiveJob job : LiveJob.all()) {
      if (job.id().equals(id)) {
        IO.println(job.inspect().stripTrailing());
        return 0;
      }
    }
    throw new LaunchException("you have no job " + id + " on this host: see `cohort ps`");
  }
}
