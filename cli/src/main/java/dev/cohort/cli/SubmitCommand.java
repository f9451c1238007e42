package dev.cohort.cli;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Shape;
import dev.cohort.contractor.Submission;
import dev.cohort.launcher.JobPart;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** {@code cohort submit}. */
@Command(
    name = "submit",
    description = "Queue a program, and print its job's id.",
    customSynopsis = {
      "cohort submit [-n N] [options] [JVM options] PROGRAM [ARG...]",
      "                     [: -n N [options] [JVM options] PROGRAM [ARG...]]..."
    },
    footer = "%nPROGRAM may also be a folder or a jar with a contractor.toml.",
    modelTransformer = SubmitCommand.Help.class)
final class SubmitCommand implements Callable<Integer> {
  /** The options of {@code run} that say where ranks go. */
  private static final List<String> PLACING = List.of("-N", "-ppn", "--map-by", "--bind-to");

  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private JobOptions job = new JobOptions();
  @Mixin private ProgramOptions program = new ProgramOptions();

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

  @Option(names = "--input", paramLabel = "FILE", description = "Its input, and standard input.")
  private @Nullable Path input;

  @Option(names = "--result", paramLabel = "FILE", description = "Wait, and save its result.")
  private @Nullable Path result;

  @Override
  public Integer call() throws IOException {
    if (result != null && !canBeWritten(result.toAbsolutePath())) {
      throw new ContractorException("cannot write the result to " + result);
    }
    return QueuedJobs.submit(submission(), waits || result != null, result);
  }

  private Submission submission() throws IOException {
    checkOptions();
    List<ProgramOptions> programs = program.all();
    Submission submission = submissionOf(programs.getFirst());
    for (ProgramOptions other : programs.subList(1, programs.size())) {
      submission.alongside(submissionOf(other));
    }
    job.applyTo(submission);
    if (!nodes.isEmpty()) {
      submission.nodes(String.join(",", nodes).split(",", -1));
    }
    if (shape != null) {
      submission.shape(shape);
    }
    if (input != null) {
      submission.input(read(input));
    }
    return slurm ? submission.toSlurm() : submission;
  }

  private Submission submissionOf(ProgramOptions one) throws IOException {
    JobPart part = one.part(job, one.addsJars() && !one.isJar() ? "." : "");
    if (!part.hosts().isEmpty()) {
      throw mistake("A job's machines are given with --nodes");
    }
    Submission submission;
    if (one.omp().isOn()) {
      submission = OmpSubmission.of(part, one.omp());
    } else {
      submission =
          QueuedJobs.submissionOf(part.command(), installed).environment(part.environment());
      if (part.ranks() != JobPart.ALL_SLOTS) {
        submission.processors(part.ranks());
      }
    }
    part.folder().ifPresent(submission::folder);
    return submission;
  }

  private void checkOptions() {
    ParseResult parsed = spec.commandLine().getParseResult();
    for (String name : PLACING) {
      if (parsed.hasMatchedOption(name)) {
        throw mistake(name + " is for cohort run: the executive places and binds a job's workers");
      }
    }
    if (installed && (parsed.hasMatchedOption("-cp") || program.addsJars())) {
      throw mistake("--installed takes no -cp, --api or --omp");
    }
  }

  private ParameterException mistake(String message) {
    return new ParameterException(spec.commandLine(), message);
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
    private static final Map<String, String> WORDS =
        Map.of(
            "-n", "The number of processors and workers (default: the header's, or 1).",
            "--omp",
                "Follow its OpenMP directives, in one worker with a thread for each processor.",
            "--threads", "With --omp: each of the N workers has T threads, and T processors.",
            "--timeout", "End the job once it has run so long: 90, 90s, 15m or 2h.");

    @Override
    public CommandSpec transform(CommandSpec command) {
      WORDS.forEach((name, words) -> change(command, name, option -> option.description(words)));
      Stream.concat(PLACING.stream(), Stream.of("--hosts", "--hostfile"))
          .forEach(name -> change(command, name, option -> option.hidden(true)));
      return command;
    }

    private static void change(
        CommandSpec command, String name, UnaryOperator<OptionSpec.Builder> edit) {
      OptionSpec option = command.findOption(name);
      command.remove(option);
      command.addOption(edit.apply(option.toBuilder()).build());
    }
  }
}
