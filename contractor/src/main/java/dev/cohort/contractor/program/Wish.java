package dev.cohort.contractor.program;

import dev.cohort.contractor.Shape;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A submission as its user wrote it. What it leaves open, the first program's header says.
 *
 * @param parts its programs, whose ranks make one world
 * @param installed whether the program is the name of a contractor on the nodes
 * @param name what to call the job, or nothing
 * @param folder the folder in which its user works
 */
public record Wish(
    List<Part> parts,
    boolean installed,
    String name,
    @Nullable Shape shape,
    List<String> nodes,
    Oversight oversight,
    String folder,
    String ssh,
    boolean slurm) {
  /**
   * One program.
   *
   * @param classes class files that are in no folder, by their relative paths
   * @param processors how many, or 0
   * @param workers how many share them, or 0 for one on each
   * @param workIn the folder in which it must work, or nothing
   */
  public record Part(
      String program,
      List<String> arguments,
      List<String> classPath,
      Map<String, byte[]> classes,
      List<String> jvmOptions,
      int processors,
      int workers,
      Map<String, String> environment,
      String workIn) {}

  /** Returns the first program. */
  public Part first() {
    return parts.getFirst();
  }
}
