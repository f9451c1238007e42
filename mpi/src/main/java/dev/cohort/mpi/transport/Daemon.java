package dev.cohort.mpi.transport;

import java.util.concurrent.locks.LockSupport;

/** A thread of the library's own, which keeps no JVM alive and belongs to no rank's program. */
public final class Daemon {
  private final Thread thread;

  public Daemon(String name, Runnable task) {
    thread = new Thread(null, task, name, 0, false);
    thread.setDaemon(true);
  }

  public void start() {
    thread.start();
  }

  public void interrupt() {
    thread.interrupt();
  }

  public void unpark() {
    LockSupport.unpark(thread);
  }

  /** Unparks the thread and waits for it to end. An interrupt only stays set. */
  public void join() {
    boolean interrupted = false;
    unpark();
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
