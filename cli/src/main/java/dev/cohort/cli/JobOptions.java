package dev.cohort.cli;

import dev.cohort.contractor.Submission;
import dev.cohort.launcher.Binding;
import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.Mapping;
import dev.cohort.launcher.program.Task;
import dev.cohort.launcher.trace.Trace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The options that hold for a whole job, in every subcommand that launches one. */
final class JobOptions {
  /** The ways to deal ranks to hosts. */
  enum Unit {
    SLOT,
    NODE
  }

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command = CommandSpec.create();

  @Option(
      names = "--ssh",
      paramLabel = "COMMAND",
      description = "The command that reaches other hosts (default: ssh).")
  private @Nullable String ssh;

  @Option(
      names = {"-N", "--ranks-per-host"},
      paramLabel = "N",
      converter = PartOptions.Positive.class,
      description = "The slots of every host.")
  private int ranksPerHost;

  @Option(
      names = "--map-by",
      paramLabel = "slot|node",
      description = "Fill each host's slots in turn (the default), or deal ranks round the hosts.")
  private @Nullable Unit mapBy;

  @Option(
      names = "--bind-to",
      paramLabel = "UNIT",
      description = "Keep each rank to a hwthread, core, numa or socket (default: none).")
  private Binding binding = Binding.NONE;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = Time.class,
      description = "End the job after so long: 90, 90s, 15m or 2h.")
  private @Nullable Duration timeout;

  @Option(names = "--tag-output", description = "Begin each line of output with its rank.")
  private boolean tagOutput;

  @Option(
      names = "--debug",
      paramLabel = "RANK",
      description = "Have one rank wait for a debugger, on its host's loopback address.")
  private @Nullable Integer debugged;

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      description = "Write a picture of the job: a page (.html), or for Perfetto (.json).")
  private @Nullable Path trace;

  @Mixin private NetworkOptions network = new NetworkOptions();

  /** This is mpirun's spelling. */
  @Option(names = "-ppn", hidden = true, converter = PartOptions.Positive.class)
  void setRanksPerHost(int count) {
    ranksPerHost = count;
  }

  /** Returns the JVM options that all ranks must have. */
  List<String> jvmOptions() {
    List<String> options = new ArrayList<>(network.jvmOptions());
    if (debugged != null) {
      options.add(Task.DEBUG + debugged);
    }
    return options;
  }

  /** Tells whether nothing names any hosts for a program, or this host's slots. */
  boolean hasOneSlot(JobPart part) {
    return part.hosts().isEmpty()
        && ranksPerHost == 0
        && Cluster.of(System.getenv()).hosts().isEmpty();
  }

  /** Changes the defaults for ranks that each have a team of threads: few of them to a host. */
  void spreadOverHosts(JobPart part) {
    mapBy = mapBy == null ? Unit.NODE : mapBy;
    if (part.ranks() == JobPart.ALL_SLOTS && ranksPerHost == 0) {
      ranksPerHost = 1;
    }
  }

  /** Gives a queued job those that are no JVM options, and do not place ranks. */
  void applyTo(Submission submission) {
    if (ssh != null) {
      submission.ssh(ssh);
    }
    if (timeout != null) {
      submission.timeout(timeout);
    }
    if (tagOutput) {
      submission.tagOutput();
    }
    if (trace != null) {
      // It refuses a bad name now, and not when the job's turn comes.
      var _ = new Trace(trace, "");
      submission.trace(trace);
    }
  }

  /** Makes a request. The first program's hosts serve all that name none. */
  JobRequest request(List<JobPart> parts) {
    JobPart first = parts.getFirst();
    Cluster cluster =
        first.hosts().isEmpty()
            ? Cluster.of(System.getenv())
            : Cluster.reachedFrom(System.getenv()).withHosts(first.hosts());
    List<JobPart> all = new ArrayList<>(parts);
    all.set(
        0,
        new JobPart(
            first.ranks(), first.command(), List.of(), first.environment(), first.folder()));
    if (first.ranks() == JobPart.ALL_SLOTS && cluster.hosts().isEmpty() && ranksPerHost == 0) {
      String cure = cluster.allocation().isEmpty() ? "" : ", or type `cohort run` without srun";
      throw new ParameterException(command.commandLine(), "Missing required option: '-n N'" + cure);
    }
    return new JobRequest(
        all,
        ssh == null ? cluster : cluster.withSsh(ssh),
        new Mapping(ranksPerHost, mapBy == Unit.NODE, binding),
        Optional.ofNullable(timeout),
        tagOutput,
        Optional.ofNullable(trace));
  }

  static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String word) {
      if (!word.matches("0*[1-9][0-9]{0,8}[smh]?")) {
        throw new TypeConversionException("'" + word + "' is not a time such as 90, 15m or 2h");
      }
      return Duration.parse("PT" + word + (word.matches("[0-9]+") ? "s" : ""));
    }
  }
}
