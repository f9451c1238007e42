package dev.cohort.cli;

import dev.cohort.contractor.ContractorException;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Launcher;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code cohort} command. */
@Command(
    name = "cohort",
    description = "MPI for Java.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Cohort.Version.class,
    subcommands = {
      RunCommand.class,
      TranslateCommand.class,
      BenchCommand.class,
      PsCommand.class,
      InspectCommand.class,
      CompletionCommand.class
    })
public final class Cohort {
  private Cohort() {}

  /** Runs a subcommand, and exits with its status. */
  public static void main(String[] arguments) throws InterruptedException {
    JobRequest plain = PlainRun.request(List.of(arguments));
    if (plain != null) {
      System.exit(Launcher.runInForeground(plain));
    }
    PlainSubmit submit = isFor("submit", arguments) ? PlainSubmit.read(List.of(arguments)) : null;
    if (submit != null) {
      System.exit(submit.execute());
    }
    ForeignCommand foreign = arguments.length == 0 ? null : ForeignCommand.named(arguments[0]);
    System.exit(
        foreign == null
            ? (isFor("run", arguments) ? parserOf(new Cohort()) : commandLine()).execute(arguments)
            : foreign.execute(List.of(arguments).subList(1, arguments.length)));
  }

  /** Whatever follows the program's name is the program's, and reaches it as it was typed. */
  static CommandLine commandLine() {
    CommandLine all = parserOf(new Cohort());
    Objects.requireNonNull(all.getSubcommands().get("translate")).setStopAtPositional(false);
    QueueCommands.addTo(all);
    all.addSubcommand(parserOf(new HelpCommand()));
    return all;
  }

  private static boolean isFor(String subcommand, String[] arguments) {
    return arguments.length > 0 && arguments[0].equals(subcommand);
  }

  static CommandLine parserOf(Object command) {
    return new CommandLine(command)
        .setExecutionExceptionHandler(Cohort::explain)
        .setParameterExceptionHandler(Cohort::explainUsage)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setStopAtPositional(true)
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setOverwrittenOptionsAllowed(true);
  }

  private static int explainUsage(ParameterException mistake, String[] arguments) {
    CommandLine command = mistake.getCommandLine();
    command.getErr().println("cohort: " + mistake.getMessage());
    UnmatchedArgumentException.printSuggestions(mistake, command.getErr());
    command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return CommandLine.ExitCode.USAGE;
  }

  private static int explain(Exception cause, CommandLine command, ParseResult parsed)
      throws Exception {
    if (!(cause instanceof LaunchException || cause instanceof ContractorException)) {
      throw cause;
    }
    command.getErr().println("cohort: " + cause.getMessage());
    return 1;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Cohort.class.getPackage().getImplementationVersion();
      return new String[] {"cohort " + version + " on Java " + Runtime.version()};
    }
  }
}
