package dev.cohort.launcher.program;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of a job's programs on one host.
 *
 * @param number its place among the job's programs
 * @param program what runs
 * @param arguments its arguments
 * @param environment variables to add to its environment
 * @param folder its working folder, unless that is the host's choice
 * @param ranks the ranks that run it there
 */
public record Task(
    int number,
    Executable program,
    List<String> arguments,
    Map<String, String> environment,
    @Nullable String folder,
    List<Integer> ranks)
    implements Serializable {
  /** The JVM option that has the rank whose number follows it wait for a debugger. */
  public static final String DEBUG = "-Dcohort.debug=";

  /** Tells whether a rank is to wait for a debugger. */
  public boolean debugs(int rank) {
    return program.options().contains(DEBUG + rank);
  }

  /** Returns this task with another program. */
  public Task withProgram(Executable other) {
    return new Task(number, other, arguments, environment, folder, ranks);
  }
}
