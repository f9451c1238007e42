package dev.cohort.mpi.control;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that a rank leaves when it exits by its own choice. Java gives the launcher the same
 * status for {@code System.exit(137)} as for SIGKILL.
 */
public final class ExitNote implements Runnable {
  private final Path file;

  private ExitNote(Path file) {
    this.file = file;
  }

  /** Tells whether a rank that has ended left its note in the job's folder. */
  public static boolean exists(Path folder, int rank) {
    return Files.exists(file(folder, rank));
  }

  static void leaveAtExit(Assignment assignment) {
    ExitNote note = new ExitNote(file(assignment.folder(), assignment.rank()));
    Runtime.getRuntime().addShutdownHook(new Thread(note, "cohort-exit"));
  }

  @Override
  public void run() {
    try {
      if (!isSignalled()) {
        Files.createFile(file);
      }
    } catch (IOException | OutOfMemoryError ignored) {
      // The launcher then goes by the status alone.
    }
  }

  /** Tells whether a signal is ending this JVM, from a thread named like "SIGTERM handler". */
  public static boolean isSignalled() {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("SIG") && thread.getName().endsWith(" handler")) {
        return true;
      }
    }
    return false;
  }

  private static Path file(Path folder, int rank) {
    return folder.resolve("exit-" + rank);
  }
}
