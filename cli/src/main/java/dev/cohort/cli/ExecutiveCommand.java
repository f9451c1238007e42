package dev.cohort.cli;

import dev.cohort.contractor.Client;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.NodeStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cohort executive}. */
@Command(
    name = "executive",
    description = "Start or stop the process that keeps this machine's queue.",
    footer = "%nIt starts by itself when it is needed, and leaves when it is idle.")
final class ExecutiveCommand implements Runnable {
  enum Action {
    START,
    STOP
  }

  @Spec private CommandSpec spec = CommandSpec.create();

  @Parameters(
      paramLabel = "start|stop",
      description = "A stop ends the jobs that run here. Those that wait go on at the next start.")
  private Action action = Action.START;

  @Option(
      names = "--processors",
      paramLabel = "N|all",
      description = "With start: the processors that this machine has for jobs, from now on.")
  private @Nullable String processors;

  @Override
  public void run() {
    if (processors != null && (action == Action.STOP || !processors.matches("all|[0-9]{1,9}"))) {
      throw new ParameterException(
          spec.commandLine(), "--processors goes with start, and takes a number or all");
    }
    try (Client client = Client.open()) {
      if (action == Action.STOP) {
        for (JobRecord job : client.stopExecutive()) {
          System.err.println("cohort: ended the running job " + job.id());
        }
      } else {
        IO.print(NodesCommand.tableOf(List.of(start(client))));
      }
    }
  }

  private NodeStatus start(Client client) {
    return switch (processors) {
      case null -> client.startExecutive();
      case "all" -> client.startExecutive(Client.ALL_PROCESSORS);
      default -> client.startExecutive(Integer.parseInt(processors));
    };
  }
}
