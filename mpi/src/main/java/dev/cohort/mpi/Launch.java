package dev.cohort.mpi;

import dev.cohort.mpi.control.SpawnedProgram;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A program to {@linkplain Processes#spawn spawn}: what the standard gives as a command, its
 * arguments, a number of processes and an info object. Start with {@link #of}; each {@code with}
 * method returns a changed copy.
 *
 * @param program what {@code cohort run} takes: a source file, a jar, a class name or module/class
 * @param ranks how many processes run it
 * @param arguments what its main method gets
 * @param hosts where it runs, as in {@code a:4,b:4}; if that is empty, on the root's host
 * @param folder its working folder; if that is empty, the root's
 * @param classPath its class path; if that is empty, the root's
 * @param jvmOptions options for its JVMs, one word each
 * @param environment variables to add to its environment
 * @param timeout how long it may take to start MPI
 */
public record Launch(
    String program,
    int ranks,
    List<String> arguments,
    String hosts,
    Path folder,
    List<Path> classPath,
    List<String> jvmOptions,
    Map<String, String> environment,
    Duration timeout) {
  private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(5);

  /** Copies the collections. The values are checked by the spawn, so that all its ranks hear. */
  public Launch {
    arguments = List.copyOf(arguments);
    classPath = List.copyOf(classPath);
    jvmOptions = List.copyOf(jvmOptions);
    environment = Map.copyOf(environment);
  }

  /** Describes some processes on the root's host, which have five minutes to start MPI. */
  public static Launch of(String program, int ranks, String... arguments) {
    return new Launch(
        program,
        ranks,
        List.of(arguments),
        "",
        Path.of(""),
        List.of(),
        List.of(),
        Map.of(),
        USUAL_TIMEOUT);
  }

  /** The same, for a class that has a main method. */
  public static Launch of(Class<?> program, int ranks, String... arguments) {
    return of(program.getName(), ranks, arguments);
  }

  /** Returns a copy that runs on some hosts, as with {@code --hosts}. */
  public Launch withHosts(String hosts) {
    return new Launch(
        program, ranks, arguments, hosts, folder, classPath, jvmOptions, environment, timeout);
  }

  /** Returns a copy with a working folder. */
  public Launch withFolder(Path folder) {
    return new Launch(
        program, ranks, arguments, hosts, folder, classPath, jvmOptions, environment, timeout);
  }

  /** Returns a copy with a class path, to which Cohort adds itself. */
  public Launch withClassPath(Path... entries) {
    return new Launch(
        program,
        ranks,
        arguments,
        hosts,
        folder,
        List.of(entries),
        jvmOptions,
        environment,
        timeout);
  }

  /** Returns a copy with options for the JVMs. */
  public Launch withJvmOptions(String... options) {
    return new Launch(
        program,
        ranks,
        arguments,
        hosts,
        folder,
        classPath,
        List.of(options),
        environment,
        timeout);
  }

  /** Returns a copy that adds variables to the environment. */
  public Launch withEnvironment(Map<String, String> variables) {
    return new Launch(
        program, ranks, arguments, hosts, folder, classPath, jvmOptions, variables, timeout);
  }

  /** Returns a copy with another time in which to start MPI. */
  public Launch withTimeout(Duration timeout) {
    return new Launch(
        program, ranks, arguments, hosts, folder, classPath, jvmOptions, environment, timeout);
  }

  SpawnedProgram checked() {
    if (ranks < 1) {
      throw new MpiException(ErrorClass.ARG, program + " needs at least 1 rank, not " + ranks);
    }
    if (!timeout.isPositive()) {
      throw new MpiException(ErrorClass.ARG, "the timeout " + timeout + " is not positive");
    }
    List<String> entries = classPath.stream().map(Path::toString).toList();
    return new SpawnedProgram(
        program, arguments, ranks, jvmOptions, entries, hosts, folder.toString(), environment);
  }
}
