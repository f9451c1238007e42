package dev.cohort.contractor.program;

import dev.cohort.contractor.Shape;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A submission as its user wrote it. What it leaves open, the header says.
 *
 * @param installed whether the program is the name of a contractor on the nodes
 * @param classes class files that are in no folder, by their relative paths
 * @param processors how many, or 0
 * @param threaded whether one worker has them all
 * @param folder the folder in which its user works
 * @param workIn the folder in which the job must work, or nothing
 */
public record Wish(
    String program,
    boolean installed,
    List<String> arguments,
    List<String> classPath,
    Map<String, byte[]> classes,
    List<String> jvmOptions,
    int processors,
    boolean threaded,
    @Nullable Shape shape,
    List<String> nodes,
    Map<String, String> environment,
    String folder,
    String workIn,
    String ssh,
    boolean slurm) {}
