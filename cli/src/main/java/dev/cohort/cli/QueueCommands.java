package dev.cohort.cli;

import java.util.List;
import picocli.CommandLine;

/** The subcommands for contractors. A parser gets them only if they may be what was typed. */
final class QueueCommands {
  private QueueCommands() {}

  static void addTo(CommandLine cohort) {
    cohort.addSubcommand(Cohort.parserOf(new SubmitCommand()));
    for (Object command :
        List.of(
            new JobsCommand(),
            new LogsCommand(),
            new CancelCommand(),
            new ForgetCommand(),
            new NodesCommand(),
            new ExecutiveCommand())) {
      cohort.addSubcommand(Cohort.parserOf(command).setStopAtPositional(false));
    }
  }
}
