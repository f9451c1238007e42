package dev.cohort.cli;

import dev.cohort.launcher.Host;
import dev.cohort.launcher.Hosts;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The options that each program of a job has for itself. */
final class PartOptions {
  /** The JVM's options that have two dashes and no value. */
  private static final String JVM_FLAGS =
      "--(enable-preview|show-version|show-module-resolution|disable-@files|dry-run"
          + "|list-modules|validate-modules)";

  @Option(
      names = {"-n", "-np", "--ranks"},
      paramLabel = "N",
      converter = Positive.class,
      description = "The number of ranks (default: one for each slot of the hosts).")
  private int ranks = JobPart.ALL_SLOTS;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command = CommandSpec.create();

  @Option(
      names = {"-H", "--hosts", "--host"},
      paramLabel = "a:4,b:4",
      description = "The hosts and their slots (default: the scheduler's, or this host).")
  private List<String> hosts = new ArrayList<>();

  @Option(
      names = {"--hostfile", "--machinefile"},
      paramLabel = "FILE",
      description = "A hostfile of Open MPI, Hydra, MPJ Express or PBS.")
  private @Nullable Path hostfile;

  /** The slots of a hostfile's bare host: mpirun's hostfiles have Open MPI's rule. */
  @Option(names = "--bare-slots", hidden = true)
  private int bareSlots = 1;

  @Option(
      names = "-x",
      paramLabel = "NAME[=VALUE]",
      description = "Give the ranks a variable, by default with the value that it has here.")
  private List<String> variables = new ArrayList<>();

  @Option(names = "--wdir", paramLabel = "FOLDER", description = "The ranks' working folder.")
  private @Nullable Path folder;

  // These are mpirun's spellings.
  @Option(
      names = {"-host", "-hosts"},
      hidden = true)
  private List<String> moreHosts = new ArrayList<>();

  @Option(
      names = {"-hostfile", "-machinefile", "-f"},
      hidden = true)
  void setHostfile(Path file) {
    hostfile = file;
  }

  @Option(names = "-wdir", hidden = true)
  void setFolder(Path path) {
    folder = path;
  }

  // The JVM's options whose value may be the next word, which would pass for the program's name.
  @Option(names = "--add-modules", hidden = true)
  private List<String> modules = new ArrayList<>();

  @Option(
      names = {"--module-path", "-p"},
      hidden = true)
  private List<String> modulePath = new ArrayList<>();

  @Option(names = "--add-exports", hidden = true)
  private List<String> exports = new ArrayList<>();

  @Option(names = "--add-opens", hidden = true)
  private List<String> opens = new ArrayList<>();

  @Option(names = "--enable-native-access", hidden = true)
  private List<String> nativeAccess = new ArrayList<>();

  /** Tells whether the number of ranks or the hosts were given. */
  boolean saysWhere(List<String> unknownOptions) {
    return takeRanks(new ArrayList<>(unknownOptions)) != JobPart.ALL_SLOTS
        || !hosts.isEmpty()
        || !moreHosts.isEmpty()
        || hostfile != null;
  }

  /** Takes the variables and the working folder of an earlier program, unless it has its own. */
  void inherit(PartOptions first) {
    variables.addAll(0, first.variables);
    folder = folder == null ? first.folder : folder;
    // Its mistakes are those of the subcommand that was typed.
    command = first.command;
  }

  /** Makes a part of a job. Options that the subcommand does not know are the JVM's. */
  JobPart part(
      List<String> unknownOptions, List<String> classPath, String program, List<String> arguments) {
    List<String> options = new ArrayList<>(unknownOptions);
    int count = takeRanks(options);
    // The form of the program's name says already whether it is a jar or in a module.
    options.removeAll(List.of("-jar", "-m", "--module"));
    refuseMistyped(options);
    addEach(options, "--add-modules=", modules);
    addEach(options, "--module-path=", modulePath);
    addEach(options, "--add-exports=", exports);
    addEach(options, "--add-opens=", opens);
    addEach(options, "--enable-native-access=", nativeAccess);
    return new JobPart(
        count,
        new JavaCommand(options, classPath, program, arguments),
        hosts(),
        environment(),
        Optional.ofNullable(folder));
  }

  /** The JVM could suggest nothing, and would refuse them only when a queued job's turn comes. */
  private void refuseMistyped(List<String> options) {
    for (String option : options) {
      if (option.matches("--[^=]*") && !option.matches(JVM_FLAGS)) {
        throw command.commandLine().getCommandSpec().findOption(option) == null
            ? new UnmatchedArgumentException(command.commandLine(), List.of(option))
            : misplaced(command, option);
      }
    }
  }

  /** Returns the error for one of the job's options that stands with a later program. */
  static ParameterException misplaced(CommandSpec typed, String option) {
    return new ParameterException(
        typed.commandLine(), option + " is for the whole job: put it before the first program");
  }

  private List<Host> hosts() {
    List<String> lists = new ArrayList<>(hosts);
    lists.addAll(moreHosts);
    if (hostfile != null && !lists.isEmpty()) {
      throw new ParameterException(command.commandLine(), "Give --hosts or --hostfile, not both");
    }
    if (hostfile != null) {
      return Hosts.read(hostfile, bareSlots);
    }
    return lists.isEmpty() ? List.of() : Hosts.parse(String.join(",", lists));
  }

  private Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>();
    for (String variable : variables) {
      String[] parts = variable.split("=", 2);
      String value = parts.length == 2 ? parts[1] : System.getenv(variable);
      if (value == null) {
        throw new ParameterException(command.commandLine(), "-x " + variable + ": it is not set");
      }
      environment.put(parts[0], value);
    }
    return environment;
  }

  /** Returns the number of ranks. Picocli leaves the form {@code -n2} among the unknown options. */
  private int takeRanks(List<String> options) {
    int count = ranks;
    for (String option : List.copyOf(options)) {
      if (option.matches("-np?[0-9].*")) {
        options.remove(option);
        try {
          count = new Positive().convert(option.replaceFirst("-np?", ""));
        } catch (TypeConversionException e) {
          throw new ParameterException(command.commandLine(), option + ": " + e.getMessage());
        }
      }
    }
    return count;
  }

  private static void addEach(List<String> options, String name, List<String> values) {
    for (String value : values) {
      options.add(name + value);
    }
  }

  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String word) {
      if (!word.matches("0*[1-9][0-9]{0,8}")) {
        throw new TypeConversionException("'" + word + "' is not a positive number");
      }
      return Integer.valueOf(word);
    }
  }
}
