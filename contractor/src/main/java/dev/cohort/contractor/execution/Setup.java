package dev.cohort.contractor.execution;

import dev.cohort.contractor.program.Oversight;
import dev.cohort.contractor.program.Program;
import dev.cohort.contractor.program.Work;
import dev.cohort.contractor.wire.Codec;
import dev.cohort.launcher.remote.Depot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What few jobs need beyond their {@link Work}. It travels in a file beside the input, and so is no
 * part of the queue's format.
 *
 * @param workers how many run the first program
 * @param others the further programs of their world
 */
public record Setup(int workers, List<Part> others, Oversight oversight) {
  /** The name of its file, in the input's item and in the job's folder. */
  public static final String FILE = "setup";

  /**
   * A further program.
   *
   * @param environment the variables that it has beyond the first one's
   * @param workIn its working folder, or nothing for the first one's
   */
  public record Part(
      int workers,
      Program program,
      List<String> arguments,
      Map<String, String> environment,
      String workIn) {}

  /** Returns that of a job which has no file of it. */
  public static Setup usual(int workers) {
    return new Setup(workers, List.of(), Oversight.NONE);
  }

  /** Returns the one that a folder holds, or else the usual one. */
  static Setup readFrom(Path folder, int usualWorkers) throws IOException {
    Path file = folder.resolve(FILE);
    return Files.exists(file)
        ? Codec.decode(Setup.class, Files.readAllBytes(file))
        : usual(usualWorkers);
  }

  /** Returns it with a depot's paths. */
  Setup in(Depot depot) {
    List<Part> found =
        others.stream()
            .map(
                p -> new Part(p.workers, p.program.in(depot), p.arguments, p.environment, p.workIn))
            .toList();
    return new Setup(workers, found, oversight);
  }
}
