package dev.cohort.cli;

import dev.cohort.contractor.Client;
import dev.cohort.contractor.Event;
import dev.cohort.contractor.JobRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cohort forget}. */
@Command(
    name = "forget",
    description = "Remove ended jobs, with their output and results.",
    customSynopsis = "cohort forget ID... | --days N")
final class ForgetCommand implements Runnable {
  @Spec private CommandSpec spec = CommandSpec.create();

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "All that ended over N days ago; N may be 0.")
  private int days = -1;

  @Parameters(paramLabel = "ID", description = "The jobs.")
  private List<String> ids = new ArrayList<>();

  @Override
  public void run() {
    if (ids.isEmpty() == (days < 0)) {
      throw new ParameterException(
          spec.commandLine(), "Give either ids, or --days with a number from 0");
    }
    try (Client client = Client.open()) {
      client.forget(
          ids.isEmpty()
              ? client.jobs().stream().filter(this::isOld).toList()
              : ids.stream().map(id -> client.job(id).record()).toList());
    }
  }

  private boolean isOld(JobRecord job) {
    Instant limit = Instant.now().minus(Duration.ofDays(days));
    return job.last(Event.Kind.ENDED).filter(end -> end.time().isBefore(limit)).isPresent();
  }
}
