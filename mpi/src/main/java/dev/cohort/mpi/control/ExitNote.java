package dev.cohort.mpi.control;

import java.io.IOException;
import java.util.Collection;
import java.util.Map;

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
      Map<Thread, StackTraceElement[]> stacks = Thread.getAllStackTraces();
      if (!hasRunOut(stacks.values()) && !hasSignalHandler(stacks.keySet())) {
        logbook.note(Logbook.Entry.EXITING);
      }
    } catch (IOException | OutOfMemoryError ignored) {
      // The launcher then goes by the status alone.
    }
  }

  /** Tells whether this JVM ends because its last thread has, and so with no status of choice. */
  private static boolean hasRunOut(Collection<StackTraceElement[]> stacks) {
    for (StackTraceElement[] stack : stacks) {
      for (StackTraceElement frame : stack) {
        if (frame.getClassName().equals("java.lang.Shutdown")
            && frame.getMethodName().equals("shutdown")) {
          return true;
        }
      }
    }
    return false;
  }

  /** Tells whether a signal is ending this JVM, from a thread named like "SIGTERM handler". */
  public static boolean isSignalled() {
    return hasSignalHandler(Thread.getAllStackTraces().keySet());
  }

  private static boolean hasSignalHandler(Collection<Thread> threads) {
    for (Thread thread : threads) {
      if (thread.getName().startsWith("SIG") && thread.getName().endsWith(" handler")) {
        return true;
      }
    }
    return false;
  }
}
