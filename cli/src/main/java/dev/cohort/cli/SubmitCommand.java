package dev.cohort.cli;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Shape;
import dev.cohort.contractor.Submission;
import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.program.Executable;
import dev.cohort.omp.Omp;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** {@code cohort submit}. */
@Command(
    name = "submit",
    description = "Queue a program, and print its job's id.",
    customSynopsis = "cohort submit [-n N] [options] [JVM options] PROGRAM [ARG...]",
    modelTransformer = SubmitCommand.Help.class)
final class SubmitCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private PartOptions part = new PartOptions();
  @Unmatched private List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = "--nodes",
      paramLabel = "a,b",
      description = "The machines that may run it (default: the header's, or this one).")
  private List<String> nodes = new ArrayList<>();

  @Option(
      names = "--shape",
      paramLabel = "scattered|cache|numa",
      description = "Whether its processors must be side by side in one cache or NUMA domain.")
  private @Nullable Shape shape;

  @Option(names = "--wait", description = "Stream its output, and exit with its status.")
  private boolean waits;

  @Option(names = "--slurm", description = "Hand it to sbatch.")
  private boolean slurm;

  @Option(names = "--installed", description = "PROGRAM is a contractor that the nodes have.")
  private boolean installed;

  @Option(names = "--input", paramLabel = "FILE", description = "Send a file as its input.")
  private @Nullable Path input;

  @Option(names = "--result", paramLabel = "FILE", description = "Wait, and save its result.")
  private @Nullable Path result;

  @Option(names = "--ssh", paramLabel = "COMMAND", description = "What reaches the nodes.")
  private String ssh = Cluster.SSH;

  @Option(
      names = {"-cp", "-classpath", "--class-path"},
      paramLabel = "PATH",
      description = "The program's class path (default: CLASSPATH, or the current folder).")
  private @Nullable String classPath;

  @Option(
      names = "--api",
      paramLabel = "openmpi|mpj",
      description = "Run a program that was written for Open MPI's Java binding or MPJ Express.")
  private @Nullable Api api;

  @Option(
      names = "--omp",
      description = "Follow its OpenMP directives, in one worker with a thread for each processor.")
  private boolean omp;

  @Parameters(
      index = "0",
      paramLabel = "PROGRAM",
      description = "A folder or a jar with a contractor.toml, or what cohort run takes.")
  private String program = "";

  @Parameters(index = "1..*", paramLabel = "ARG", description = "The program's arguments.")
  private List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (result != null && !canBeWritten(result.toAbsolutePath())) {
      throw new ContractorException("cannot write the result to " + result);
    }
    return QueueCommands.submit(submission(), waits || result != null, result);
  }

  private Submission submission() throws IOException {
    List<String> entries = PlainSubmit.classPathOr(classPath);
    boolean needsOwnFolder = (api != null || omp) && entries.isEmpty() && !program.endsWith(".jar");
    JobPart given =
        part.part(jvmOptions, needsOwnFolder ? List.of(".") : entries, program, arguments);
    JavaCommand command = api == null ? given.command() : api.adapt(given.command());
    check(given);
    Submission submission =
        (omp ? translated(command) : asItIs(command))
            .environment(given.environment())
            .nodes(nodes.isEmpty() ? new String[0] : String.join(",", nodes).split(",", -1))
            .ssh(ssh);
    given.folder().ifPresent(submission::folder);
    if (given.ranks() != JobPart.ALL_SLOTS) {
      submission.processors(given.ranks());
    }
    if (shape != null) {
      submission.shape(shape);
    }
    if (input != null) {
      submission.input(read(input));
    }
    return slurm ? submission.toSlurm() : submission;
  }

  private Submission asItIs(JavaCommand command) {
    String[] words = command.arguments().toArray(String[]::new);
    return (installed ? Submission.installed(program, words) : Submission.of(program, words))
        .classPath(command.classPath())
        .jvmOptions(command.options());
  }

  /** The executive has no translator, so the program is compiled here. */
  private Submission translated(JavaCommand plain) throws IOException {
    List<String> entries = new ArrayList<>(plain.classPath());
    entries.addFirst(JavaCommand.entryOf(Omp.class));
    OmpPreprocessor translator = new OmpPreprocessor(false, false);
    Executable made =
        Executable.of(new JavaCommand(plain.options(), entries, program, List.of(), translator));
    return Submission.of(made.main(), plain.arguments().toArray(String[]::new))
        .classPath(made.classPath())
        .classes(made.compiled())
        .jvmOptions(made.options())
        .threaded();
  }

  /** A mistyped option would otherwise show only when the job's turn comes. */
  private void check(JobPart given) {
    if (!given.hosts().isEmpty()) {
      throw new ParameterException(spec.commandLine(), "A job's machines are given with --nodes");
    }
    if (installed && (classPath != null || api != null || omp)) {
      throw new ParameterException(spec.commandLine(), "--installed takes no -cp, --api or --omp");
    }
    for (String option : jvmOptions) {
      if (option.startsWith("--")
          && !option.contains("=")
          && !option.matches("--enable-preview|--module")) {
        throw new ParameterException(spec.commandLine(), "Unknown option: '" + option + "'");
      }
    }
  }

  /** It is asked before the job runs, and leaves an earlier result as it is. */
  private static boolean canBeWritten(Path file) {
    Path folder = file.resolveSibling("");
    return Files.exists(file)
        ? !Files.isDirectory(file) && Files.isWritable(file)
        : Files.isDirectory(folder) && Files.isWritable(folder);
  }

  private static byte[] read(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return in.readNBytes(Submission.MOST_INPUT_BYTES + 1);
    } catch (IOException e) {
      throw new ContractorException("cannot read the input " + e.getMessage(), e);
    }
  }

  /** Fits the words on the options that it shares with {@code run} to a queued job. */
  static final class Help implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      for (String name : List.of("--hosts", "--hostfile", "-n")) {
        OptionSpec option = command.findOption(name);
        command.remove(option);
        command.addOption(
            option.toBuilder()
                .hidden(!name.equals("-n"))
                .description("The number of processors and workers (default: the header's, or 1).")
                .build());
      }
      return command;
    }
  }
}
