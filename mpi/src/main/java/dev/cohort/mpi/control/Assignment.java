package dev.cohort.mpi.control;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A process's place in its job. Our launcher tells it in system properties, which, unlike the
 * environment, the processes that a rank starts do not inherit.
 *
 * @param job the job's name
 * @param rank the process's rank
 * @param size the number of ranks in the job
 * @param program the number of its program among the job's
 * @param binding the list of the processors to which it binds itself, or empty
 * @param host what the job has on this host
 */
public record Assignment(
    String job, int rank, int size, int program, String binding, HostShare host) {
  private static final String PREFIX = "cohort.job.";

  /**
   * What a job has on one host.
   *
   * @param folder its private folder
   * @param ranks how many of its ranks are there
   * @param processors how many processors they have between them
   * @param unbound the list of the processors for the jobs that bound ranks spawn, or empty
   */
  public record HostShare(Path folder, int ranks, int processors, String unbound) {}

  /** Returns this process's assignment, or null if our launcher did not start it. */
  public static @Nullable Assignment ofThisProcess() {
    if (text("folder").isEmpty()) {
      return null;
    }
    HostShare host =
        new HostShare(
            Path.of(text("folder")), number("ranksOnHost"), number("processors"), text("unbound"));
    return new Assignment(
        text("name"), number("rank"), number("size"), number("program"), text("binding"), host);
  }

  /** Returns the options that give a JVM this assignment. */
  public List<String> jvmOptions() {
    return List.of(
        option("folder", host.folder),
        option("name", job),
        option("rank", rank),
        option("size", size),
        option("program", program),
        option("binding", binding),
        option("ranksOnHost", host.ranks),
        option("processors", host.processors),
        option("unbound", host.unbound));
  }

  Path folder() {
    return host.folder;
  }

  private static String option(String name, Object value) {
    return "-D" + PREFIX + name + "=" + value;
  }

  private static String text(String name) {
    return System.getProperty(PREFIX + name, "");
  }

  private static int number(String name) {
    return Integer.parseInt(text(name));
  }
}
