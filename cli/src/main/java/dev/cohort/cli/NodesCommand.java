package dev.cohort.cli;

import dev.cohort.contractor.Client;
import dev.cohort.contractor.NodeStatus;
import dev.cohort.launcher.Cluster;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code cohort nodes}. */
@Command(name = "nodes", description = "Show the machines that take submitted jobs.")
final class NodesCommand implements Runnable {
  @Option(
      names = "--nodes",
      paramLabel = "a,b",
      split = ",",
      description = "The machines (default: this one, and those of the last week's jobs).")
  private List<String> names = new ArrayList<>();

  @Option(names = "--ssh", paramLabel = "COMMAND", description = "What reaches those machines.")
  private String ssh = Cluster.SSH;

  @Override
  public void run() {
    try (Client client = Client.open()) {
      IO.print(tableOf(client.nodes(names, ssh)));
    }
  }

  static Table tableOf(List<NodeStatus> nodes) {
    Table table = new Table("NODE", "STATE", "PROCESSORS", "FREE", "RUNNING", "WAITING", "NOTE");
    for (NodeStatus node : nodes) {
      if (node.isUp()) {
        String note = node.binds() || node.processors() == 0 ? "" : "binding is off";
        table.add(
            node.name(),
            "up",
            node.processors(),
            node.free(),
            node.running(),
            node.waiting(),
            note);
      } else {
        table.add(node.name(), "down", "-", "-", "-", "-", node.problem());
      }
    }
    return table;
  }
}
