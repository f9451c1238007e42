package dev.cohort.cli;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobRequest;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The options of every subcommand that launches a job. */
final class JobOptions {
  @Option(
      names = {"-n", "-np", "--ranks"},
      paramLabel = "N",
      converter = Positive.class,
      description = "The number of ranks.")
  private int ranks;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command = CommandSpec.create();

  @Option(names = "--tag-output", description = "Begin each line of output with its rank.")
  private boolean tagOutput;

  @Mixin private NetworkOptions network = new NetworkOptions();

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

  /** Makes a request. Options that the subcommand does not know are the JVM's. */
  JobRequest request(
      List<String> unknownOptions, List<String> classPath, String program, List<String> arguments) {
    List<String> options = new ArrayList<>(unknownOptions);
    int count = takeRanks(options);
    // The form of the program's name says already whether it is a jar or in a module.
    options.removeAll(List.of("-jar", "-m", "--module"));
    options.addAll(network.jvmOptions());
    addEach(options, "--add-modules=", modules);
    addEach(options, "--module-path=", modulePath);
    addEach(options, "--add-exports=", exports);
    addEach(options, "--add-opens=", opens);
    addEach(options, "--enable-native-access=", nativeAccess);
    return new JobRequest(
        count, new JavaCommand(options, classPath, program, arguments), tagOutput);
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
    if (count == 0) {
      throw new ParameterException(command.commandLine(), "Missing required option: '-n N'");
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
