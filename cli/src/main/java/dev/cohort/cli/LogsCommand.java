package dev.cohort.cli;

import dev.cohort.contractor.Client;
import dev.cohort.contractor.JobRecord;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cohort logs}. */
@Command(name = "logs", description = "Print a submitted job's output.")
final class LogsCommand implements Callable<Integer> {
  @Option(
      names = {"-f", "--follow"},
      description = "Go on until the job ends, and exit with its status.")
  private boolean follows;

  @Parameters(paramLabel = "ID", description = "The job.")
  private String id = "";

  @Override
  public Integer call() {
    try (Client client = Client.open()) {
      JobRecord job = QueuedJobs.printOutput(client.job(id), follows);
      return follows ? job.status() : 0;
    }
  }
}
