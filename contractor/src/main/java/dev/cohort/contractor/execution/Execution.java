package dev.cohort.contractor.execution;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.contractor.program.Oversight;
import dev.cohort.contractor.program.Program;
import dev.cohort.contractor.wire.Ignition;
import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.Launcher;
import dev.cohort.launcher.Mapping;
import dev.cohort.launcher.Outcome;
import dev.cohort.launcher.Streams;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Launches the processes that a job's terms ask for. */
public record Execution(Terms terms) {
  private static final String FAILURE = "failure";

  /** Tells whether this JVM is exiting, which is then what has ended the job that it launched. */
  public static boolean isExiting() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException e) {
      return true;
    }
  }

  /**
   * Runs the job to its end.
   *
   * @param workIn the working folder, unless it is this process's
   */
  public Outcome run(
      Cluster cluster,
      Map<String, String> environment,
      Optional<Path> workIn,
      OutputStream out,
      OutputStream err)
      throws IOException, InterruptedException {
    terms.save();
    Program program = terms.program();
    Setup setup = setup();
    boolean isLed = !program.coordinator().isEmpty();
    JobPart top =
        isLed
            ? new JobPart(1, command(program, List.of(), program.coordinator(), terms.arguments()))
            : crew(List.of(), terms.arguments());
    JobPart first = new JobPart(top.ranks(), top.command(), List.of(), environment, workIn);
    List<JobPart> parts = new ArrayList<>(List.of(first));
    setup.others().forEach(other -> parts.add(beside(first, other)));
    // A coordinator tags and traces the ranks that it starts.
    Oversight ofRanks = isLed ? Oversight.NONE : setup.oversight();
    JobRequest request = request(parts, cluster, setup.oversight().timeoutMillis(), ofRanks);
    try (InputStream in = terms.input().isEmpty() ? null : new FileInputStream(terms.input())) {
      return explained(Launcher.run(request, new Streams(in != null, out, err, in)));
    }
  }

  /** In the coordinator, runs the workers or their manager, and exits if they fail. */
  public void runCrew(String servicesOption, List<String> arguments)
      throws IOException, InterruptedException {
    JobPart crew = crew(List.of(servicesOption), arguments);
    JobRequest request = request(List.of(crew), Cluster.LOCAL, 0, setup().oversight());
    Outcome outcome = Launcher.run(request, new Streams(false, System.out, System.err));
    if (outcome.status() != 0 && !isExiting()) {
      terms.write(FAILURE, outcome.message().getBytes(UTF_8));
      System.exit(outcome.status());
    }
  }

  /** Returns the JVM options of one of the job's programs. */
  public List<String> optionsOf(Program program) {
    List<String> options = new ArrayList<>();
    if (!terms.allotment().isEmpty()) {
      options.add(terms.allotment());
    }
    options.add(terms.option());
    options.add(
        "-D" + Ignition.CLASS_PATH + "=" + String.join(File.pathSeparator, Ignition.classPath()));
    options.addAll(program.options());
    return options;
  }

  private Setup setup() throws IOException {
    return Setup.readFrom(Path.of(terms.folder()), terms.workers());
  }

  /** Returns the workers or, if they have one, their manager. */
  private JobPart crew(List<String> options, List<String> arguments) {
    Program program = terms.program();
    return program.manager().isEmpty()
        ? new JobPart(terms.workers(), command(program, options, program.workers(), arguments))
        : new JobPart(1, command(program, options, program.manager(), arguments));
  }

  private JobPart beside(JobPart first, Setup.Part other) {
    Map<String, String> environment = new HashMap<>(first.environment());
    environment.putAll(other.environment());
    return new JobPart(
        other.workers(),
        command(other.program(), List.of(), other.program().workers(), other.arguments()),
        List.of(),
        environment,
        other.workIn().isEmpty() ? first.folder() : Optional.of(Path.of(other.workIn())));
  }

  private JavaCommand command(
      Program program, List<String> moreOptions, String main, List<String> arguments) {
    List<String> options =
        Stream.concat(moreOptions.stream(), optionsOf(program).stream()).toList();
    List<String> classPath = new ArrayList<>(List.of(JavaCommand.entryOf(Execution.class)));
    classPath.addAll(program.classPath());
    return new JavaCommand(options, classPath, main, arguments);
  }

  private static JobRequest request(
      List<JobPart> parts, Cluster cluster, long timeoutMillis, Oversight ofRanks) {
    return new JobRequest(
        parts,
        cluster,
        Mapping.DEFAULT,
        timeoutMillis == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(timeoutMillis)),
        ofRanks.tagsOutput(),
        ofRanks.trace().isEmpty() ? Optional.empty() : Optional.of(Path.of(ofRanks.trace())));
  }

  /** To the launcher, a coordinator or a manager is only rank 0. */
  private Outcome explained(Outcome outcome) throws IOException {
    Program program = terms.program();
    String parent = program.coordinator().isEmpty() ? "the manager" : "the coordinator";
    String message =
        outcome.status() != 0 && Files.exists(terms.file(FAILURE))
            ? Files.readString(terms.file(FAILURE))
            : outcome.message().replaceFirst("^rank 0", program.isPlain() ? "$0" : parent);
    return new Outcome(outcome.status(), outcome.culprit(), message);
  }
}
