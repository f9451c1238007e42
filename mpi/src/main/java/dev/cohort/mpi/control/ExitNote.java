package dev.cohort.mpi.control;

import java.io.IOException;

/**
 * What a rank notes in its logbook when it exits by its own choice. Java gives the launcher the
 * same status for {@code System.exit(137)} as for SIGKILL.
 */
public final class ExitNote implements Runnable {
  private final Logbook.Pen logbook;

  private ExitNote(Logbook.Pen logbook) {
    this.logbook = logbook;
  }

  static void leaveAtExit(Logbook.Pen logbook) {
    Runtime.getRuntime().addShutdownHook(new Thread(new ExitNote(logbook), "cohort-exit"));
  }

  @Override
  public void run() {
    try {
      if (!isSignalled()) {
        logbook.note(Logbook.Entry.EXITING);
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
}
