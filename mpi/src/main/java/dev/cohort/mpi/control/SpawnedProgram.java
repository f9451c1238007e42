package dev.cohort.mpi.control;

import java.util.List;
import java.util.Map;

/**
 * One program of a job to spawn. Paths are those of the spawning process.
 *
 * @param program a source file, a jar, a class name, or module/class
 * @param arguments its arguments
 * @param ranks how many processes run it
 * @param options JVM options, which follow the spawning process's network settings
 * @param classPath its class path; if that is empty, the spawning process's
 * @param hosts where it runs, as in {@code a:4,b:4}; if that is empty, on this host
 * @param folder its working folder; if that is empty, the spawning process's
 * @param environment variables to add to its environment
 */
public record SpawnedProgram(
    String program,
    List<String> arguments,
    int ranks,
    List<String> options,
    List<String> classPath,
    String hosts,
    String folder,
    Map<String, String> environment) {}
