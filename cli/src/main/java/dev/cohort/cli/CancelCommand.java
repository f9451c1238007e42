package dev.cohort.cli;

import dev.cohort.contractor.Client;
import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.JobRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code cohort cancel}. */
@Command(name = "cancel", description = "End submitted jobs, wherever they wait or run.")
final class CancelCommand implements Callable<Integer> {
  @Parameters(arity = "1..*", paramLabel = "ID", description = "The jobs.")
  private List<String> ids = new ArrayList<>();

  @Override
  public Integer call() {
    int status = 0;
    try (Client client = Client.open()) {
      for (String id : ids) {
        try {
          report(client.job(id).cancel());
        } catch (ContractorException e) {
          System.err.println("cohort: " + e.getMessage());
          status = 1;
        }
      }
    }
    return status;
  }

  private static void report(JobRecord job) {
    if (!job.hasEnded()) {
      System.err.println("cohort: job " + job.id() + " will end once " + job.node() + " answers");
    } else if (job.state() != JobRecord.State.CANCELLED) {
      System.err.println("cohort: job " + job.id() + " had ended already");
    }
  }
}
