package dev.cohort.mpi;

import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.control.Controls;
import org.jspecify.annotations.Nullable;

/** The rank that this process is, which {@link Mpi#run} and all sessions share. */
final class ProcessRank {
  private static @Nullable Rank rank;
  private static int users;
  private static int unfinishedInits;
  private static boolean endsAtExit;

  private ProcessRank() {}

  /** Starts the rank if need be. A session keeps it until the process exits, as more may follow. */
  static Rank enter(Class<?> application, boolean session) {
    Controls.launchIfAsked();
    synchronized (ProcessRank.class) {
      if (rank == null) {
        Control control = Controls.forProcess();
        rank = Rank.start(control, application, control::abort);
      }
      if (session && !endsAtExit) {
        endsAtExit = true;
        Runtime.getRuntime().addShutdownHook(new Thread(ProcessRank::exit));
      }
      users++;
      return rank;
    }
  }

  static Rank init(Class<?> application) {
    Rank entered = enter(application, true);
    synchronized (ProcessRank.class) {
      unfinishedInits++;
    }
    return entered;
  }

  static void finish() {
    Rank running;
    boolean last;
    synchronized (ProcessRank.class) {
      running = rank;
      if (running == null || unfinishedInits == 0) {
        throw DataChecks.failure(ErrorClass.OTHER, "finish", "there is no init to finish");
      }
      unfinishedInits--;
      last = users == 1;
    }
    if (last) {
      running.run(_ -> {}); // What follows any program.
    } else {
      running.bootstrap.barrier();
    }
    leave();
  }

  /** Returns whether a session or a program will go on using a rank after the one that ends. */
  static synchronized boolean hasOtherUsers(Rank ending) {
    return ending == rank && users > 1;
  }

  static synchronized void leave() {
    if (--users > 0 || rank == null) {
      return;
    }
    if (endsAtExit) {
      // At the exit it would be too late, since that kills the spawned jobs that are still held.
      rank.leaveOtherJobs();
    } else {
      rank.end();
      rank = null;
    }
  }

  /**
   * A process that exits with a session open has not ended in good order, and its launcher says so.
   */
  private static synchronized void exit() {
    if (users == 0 && rank != null) {
      rank.deleteAttributes();
      // No barrier keeps this rank here until its buffered sends have gone.
      rank.sendBuffer.flush();
      rank.ending.reportAtExit();
      rank.end();
    }
  }
}
