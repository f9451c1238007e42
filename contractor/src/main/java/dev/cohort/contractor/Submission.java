package dev.cohort.contractor;

import dev.cohort.contractor.program.Oversight;
import dev.cohort.contractor.program.Wish;
import dev.cohort.contractor.wire.Request;
import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.JavaCommand;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job to submit. Whatever is not set here, the contractor's header says. Each method changes this
 * object, and returns it.
 */
public final class Submission {
  /** The most bytes that an input may have. */
  public static final int MOST_INPUT_BYTES = Request.MOST_BYTES;

  private final String program;
  private final boolean installed;
  private final List<String> arguments;
  private final Map<String, String> environment = new HashMap<>();
  private final List<Wish.Part> others = new ArrayList<>();
  private List<String> classPath = List.of();
  private List<String> jvmOptions = List.of();
  private List<String> nodes = List.of();
  private Map<String, byte[]> classes = Map.of();
  private int processors;
  private int workers;
  private String name = "";
  private Oversight oversight = Oversight.NONE;
  private @Nullable Shape shape;
  private String workIn = "";
  private byte[] input = {};
  private String ssh = Cluster.SSH;
  private boolean slurm;

  private Submission(String program, boolean installed, String[] arguments) {
    this.program = program;
    this.installed = installed;
    this.arguments = List.of(arguments);
  }

  /** Sends a folder or a jar with a header, or a source file, jar or class name with none. */
  public static Submission of(String program, String... arguments) {
    return new Submission(program, false, arguments);
  }

  /** Sends a main class, with the jar or folder that it came from. */
  public static Submission of(Class<?> program, String... arguments) {
    return of(program.getName(), arguments).classPath(List.of(JavaCommand.entryOf(program)));
  }

  /** Names a contractor in {@code $COHORT_HOME/contractors} on the nodes, or its path there. */
  public static Submission installed(String name, String... arguments) {
    return new Submission(name, true, arguments);
  }

  /** Sets the number of processors, each of which gets a worker. */
  public Submission processors(int count) {
    if (count < 1) {
      throw new ContractorException("a job needs at least 1 processor, not " + count);
    }
    processors = count;
    return this;
  }

  /** Gives all the processors to one worker, for a program that uses threads. */
  public Submission threaded() {
    return workers(1);
  }

  /** Has so many workers share the processors, for a program that uses both MPI and threads. */
  public Submission workers(int count) {
    if (count < 1) {
      throw new ContractorException("a job needs at least 1 worker, not " + count);
    }
    workers = count;
    return this;
  }

  /**
   * Adds a program whose workers follow this one's in their world, on further processors. It brings
   * its arguments, processors, workers, classes, JVM options, variables and working folder, as they
   * are now. Neither may be installed, or have a manager or a coordinator.
   */
  public Submission alongside(Submission other) {
    if (installed || other.installed) {
      throw new ContractorException("an installed contractor runs with no other program");
    }
    others.addAll(other.parts());
    return this;
  }

  /** Sets what {@code cohort jobs} calls it. */
  public Submission name(String title) {
    name = title;
    return this;
  }

  /** Has the job end with status 124 once it has run for so long. Its wait does not count. */
  public Submission timeout(Duration limit) {
    if (limit.toMillis() < 1) {
      throw new ContractorException("a time limit must be positive, not " + limit);
    }
    oversight = new Oversight(limit.toMillis(), oversight.tagsOutput(), oversight.trace());
    return this;
  }

  /** Begins each line of the ranks' output with the rank. */
  public Submission tagOutput() {
    oversight = new Oversight(oversight.timeoutMillis(), true, oversight.trace());
    return this;
  }

  /**
   * Has the node that runs the job write its picture to a file there, which ends in .html or .json.
   */
  public Submission trace(Path file) {
    String path = file.toAbsolutePath().toString();
    oversight = new Oversight(oversight.timeoutMillis(), oversight.tagsOutput(), path);
    return this;
  }

  /** Sets how the processors lie. */
  public Submission shape(Shape wanted) {
    shape = wanted;
    return this;
  }

  /** Sets the machines that may run it, as ssh names them. */
  public Submission nodes(String... names) {
    nodes = List.of(names);
    return this;
  }

  /** Sets what {@link Contract#input} returns, which is its standard input too: at most 16 MiB. */
  public Submission input(byte[] bytes) {
    input = Request.checked(bytes, "an input").clone();
    return this;
  }

  /** Sets the class path, which comes before the header's. */
  public Submission classPath(List<String> entries) {
    classPath = List.copyOf(entries);
    return this;
  }

  /** Sets class files that were made in memory, by their paths, such as {@code x/Main.class}. */
  public Submission classes(Map<String, byte[]> files) {
    for (String name : files.keySet()) {
      if (Path.of(name).isAbsolute() || Path.of(name).normalize().startsWith("..")) {
        throw new ContractorException(name + " is no path within a class path's entry");
      }
    }
    classes = Map.copyOf(files);
    return this;
  }

  /** Sets JVM options, of one word each, which win over the header's. */
  public Submission jvmOptions(List<String> options) {
    jvmOptions = List.copyOf(options);
    return this;
  }

  /** Adds variables that the job has on every node. */
  public Submission environment(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  /** Sets the working folder. By default it is this one or, on a node without it, the home. */
  public Submission folder(Path path) {
    workIn = path.toAbsolutePath().toString();
    return this;
  }

  /** Sets the shell command that reaches nodes, in place of {@code ssh}. */
  public Submission ssh(String command) {
    ssh = command;
    return this;
  }

  /** Hands the job to {@code sbatch}. */
  public Submission toSlurm() {
    slurm = true;
    return this;
  }

  Request.Submit request(String id) {
    String folder = Path.of("").toAbsolutePath().toString();
    Wish wish = new Wish(parts(), installed, name, shape, nodes, oversight, folder, ssh, slurm);
    return new Request.Submit(id, wish, input, System.getenv());
  }

  private List<Wish.Part> parts() {
    List<Wish.Part> parts = new ArrayList<>(others);
    parts.addFirst(
        new Wish.Part(
            program,
            arguments,
            classPath,
            classes,
            jvmOptions,
            processors,
            workers,
            Map.copyOf(environment),
            workIn));
    return parts;
  }
}
