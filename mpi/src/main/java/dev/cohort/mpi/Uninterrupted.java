package dev.cohort.mpi;

import java.util.function.Supplier;

/**
 * Waits for a message that a protocol cannot do without. An interrupt's flag is kept. The
 * communicator's handler must only throw, since it sees each interrupt as an error.
 */
final class Uninterrupted {
  private Uninterrupted() {}

  static Message matchedProbe(Comm comm, int source, int tag) {
    return matchedProbe(comm, source, tag, () -> {});
  }

  /** Reports each interrupt and goes on waiting. */
  static Message matchedProbe(Comm comm, int source, int tag, Runnable onInterrupt) {
    return retry(() -> comm.matchedProbe(source, tag), onInterrupt);
  }

  /** Waits for a receive, and posts it again whenever an interrupt withdraws it. */
  static void await(Request receive, Supplier<Request> again) {
    Request[] posted = {receive};
    retry(() -> posted[0].await(), () -> posted[0] = again.get());
  }

  private static <T> T retry(Supplier<T> wait, Runnable onInterrupt) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return wait.get();
        } catch (MpiException e) {
          if (!e.errorClass().equals(ErrorClass.INTERRUPTED)) throw e;
          interrupted |= Thread.interrupted();
          onInterrupt.run();
        }
      }
    } finally {
      if (interrupted) Thread.currentThread().interrupt();
    }
  }
}
