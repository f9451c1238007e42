package dev.cohort.contractor.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Order;
import dev.cohort.contractor.wire.Codec;
import dev.cohort.contractor.wire.Home;
import dev.cohort.contractor.wire.Ignition;
import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.Launcher;
import dev.cohort.launcher.Mapping;
import dev.cohort.launcher.Outcome;
import dev.cohort.launcher.Streams;
import dev.cohort.launcher.host.Allotment;
import dev.cohort.launcher.remote.Depot;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a job's processes are told, in a file in the job's folder on the node that runs it.
 *
 * @param keeper the node that has its pool
 * @param allotment the JVM option that gives it its cores, or nothing
 * @param program what runs, with this node's paths
 * @param input the file that holds its input, or nothing
 * @param folder the job's folder
 */
public record Terms(
    String id,
    String keeper,
    String ssh,
    int processors,
    int workers,
    String allotment,
    Program program,
    List<String> arguments,
    String input,
    String folder) {
  /** The name of the file of the job's standard output. */
  public static final String OUT = "out";

  /** That of its standard error. */
  public static final String ERR = "err";

  /** That of its result. */
  public static final String RESULT = "result";

  private static final String FILE = "terms";
  private static final String FAILURE = "failure";
  private static final String PROPERTY = "cohort.contract";

  /** Returns the terms of a job whose program is in this host's depot, and makes its folder. */
  public static Terms of(Entry entry, Program program, Home home) throws IOException {
    Order order = entry.order();
    Depot depot = home.depot();
    Depot.Item input = order.work().input();
    for (Depot.Item item : order.work().items()) {
      if (depot.lacks(item)) {
        throw new IOException("its program is missing from " + depot.root());
      }
    }
    return new Terms(
        order.id(),
        entry.keeper(),
        order.ssh(),
        order.needs().processors(),
        order.work().threaded() ? 1 : order.needs().processors(),
        "",
        program.in(depot),
        order.work().arguments(),
        input == null ? "" : depot.root().resolve(input.digest(), Work.INPUT).toString(),
        Files.createDirectories(home.job(order.id())).toString());
  }

  /** Returns the terms that a job's folder holds. */
  public static Terms readFrom(Path folder) throws IOException {
    return Codec.decode(Terms.class, Files.readAllBytes(folder.resolve(FILE)));
  }

  /** Returns the terms of the job to which this process belongs. */
  public static Terms ofThisProcess() throws IOException {
    String folder = System.getProperty(PROPERTY);
    if (folder == null) {
      throw new ContractorException("this program must be started with cohort submit");
    }
    return readFrom(Path.of(folder));
  }

  /** Tells whether this JVM is exiting, which is then what has ended the job that it launched. */
  public static boolean isExiting() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException e) {
      return true;
    }
  }

  /** Returns them with the job's cores. */
  public Terms with(Allotment cores) {
    return new Terms(
        id, keeper, ssh, processors, workers, cores.option(), program, arguments, input, folder);
  }

  /** Returns a file in the job's folder. */
  public Path file(String name) {
    return Path.of(folder, name);
  }

  /** Writes a file in the job's folder, which gets its name once it is whole. */
  public void write(String name, byte[] bytes) throws IOException {
    Path draft = Files.write(Files.createTempFile(Path.of(folder), name, ".part"), bytes);
    Files.move(draft, file(name), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Writes the terms themselves. */
  public void save() throws IOException {
    write(FILE, Codec.encode(this));
  }

  /** Leaves the reason for which the coordinator is about to exit. */
  public void noteFailure(String message) throws IOException {
    write(FAILURE, message.getBytes(UTF_8));
  }

  /** Returns the JVM options of the job's processes. */
  public List<String> options() {
    List<String> options = new ArrayList<>(allotment.isEmpty() ? List.of() : List.of(allotment));
    options.add("-D" + PROPERTY + "=" + folder);
    options.add("-D" + Ignition.CLASS_PATH + "=" + executivePath());
    options.addAll(program.options());
    return options;
  }

  /** Returns the workers or, if they have one, their manager. */
  public JobPart crew(List<String> moreOptions, List<String> words) {
    List<String> options = Stream.concat(moreOptions.stream(), options().stream()).toList();
    return program.manager().isEmpty()
        ? new JobPart(workers, command(options, program.workers(), words))
        : new JobPart(1, command(options, program.manager(), words));
  }

  /**
   * Runs the job to its end.
   *
   * @param workIn the working folder, unless it is this process's
   */
  public Outcome run(
      Cluster cluster, Map<String, String> environment, Optional<Path> workIn, Streams streams)
      throws IOException, InterruptedException {
    save();
    JobPart first =
        program.coordinator().isEmpty()
            ? crew(List.of(), arguments)
            : new JobPart(1, command(options(), program.coordinator(), arguments));
    JobPart part = new JobPart(first.ranks(), first.command(), List.of(), environment, workIn);
    Outcome outcome =
        Launcher.run(
            new JobRequest(List.of(part), cluster, Mapping.DEFAULT, Optional.empty(), false),
            streams);
    String parent = program.coordinator().isEmpty() ? "the manager" : "the coordinator";
    String message =
        outcome.status() != 0 && Files.exists(file(FAILURE))
            ? Files.readString(file(FAILURE))
            : outcome.message().replaceFirst("^rank 0", program.isPlain() ? "$0" : parent);
    return new Outcome(outcome.status(), outcome.culprit(), message);
  }

  private JavaCommand command(List<String> options, String main, List<String> words) {
    List<String> classPath = new ArrayList<>(List.of(JavaCommand.entryOf(Terms.class)));
    classPath.addAll(program.classPath());
    return new JavaCommand(options, classPath, main, words);
  }

  private static String executivePath() {
    return String.join(File.pathSeparator, Ignition.classPath());
  }
}
