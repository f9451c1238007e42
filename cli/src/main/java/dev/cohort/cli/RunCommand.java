package dev.cohort.cli;

import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.Launcher;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code cohort run}. */
@Command(
    name = "run",
    description = "Run a program on several ranks.",
    customSynopsis = {
      "cohort run [-n N] [options] [JVM options] PROGRAM [ARG...]",
      "                  [: -n N [options] [JVM options] PROGRAM [ARG...]]..."
    })
final class RunCommand implements Callable<Integer> {
  @Mixin private JobOptions job = new JobOptions();
  @Mixin private ProgramOptions program = new ProgramOptions();

  @Override
  public Integer call() throws InterruptedException {
    return Launcher.runInForeground(request());
  }

  JobRequest request() {
    List<JobPart> parts = new ArrayList<>();
    for (ProgramOptions each : program.all()) {
      JobPart part = each.part(job, ".");
      parts.add(each.omp().isOn() ? each.omp().adapt(part, job.hasOneSlot(part)) : part);
    }
    if (program.omp().isOn()) {
      job.spreadOverHosts(parts.getFirst());
    }
    return job.request(parts);
  }
}
