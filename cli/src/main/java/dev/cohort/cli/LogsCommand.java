package dev.cohort.cli;

import dev.cohort.contractor.Client;
import dev.cohort.contractor.JobRecord;
import java.io.IOException;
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
      if (follows) {
        return QueueCommands.follow(client.job(id));
      }
      client.job(id).copyOutput(QueueCommands.standardOutput(), System.err);
      JobRecord job = client.job(id).record();
      if (job.hasEnded() && !job.message().isEmpty()) {
        System.err.println("cohort: " + job.message().stripTrailing());
      }
      return 0;
    } catch (IOException e) {
      throw QueueCommands.brokenOutput(e);
    }
  }
}
