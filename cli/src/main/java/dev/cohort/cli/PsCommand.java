package dev.cohort.cli;

import dev.cohort.launcher.LiveJob;
import java.time.Instant;
import picocli.CommandLine.Command;

/** {@code cohort ps}. */
@Command(name = "ps", description = "List your jobs on this host.")
final class PsCommand implements Runnable {
  private static final String ROW = "%-6s %6s %9s  %s";

  @Override
  public void run() {
    IO.println(ROW.formatted("JOB", "RANKS", "AGE", "PROGRAM"));
    for (LiveJob job : LiveJob.all()) {
      String age = Table.clock(job.started(), Instant.now());
      IO.println(ROW.formatted(job.id(), job.ranks(), age, job.programs()));
    }
  }
}
