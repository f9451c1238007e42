package dev.cohort.mpi;

import java.util.concurrent.CompletableFuture;

/** Tasks that run one after another, on a thread that no interceptor sees. They must not throw. */
final class Backlog {
  private volatile CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

  synchronized void add(Runnable task) {
    last = last.whenCompleteAsync((_, _) -> Interception.unseen(task), Handover.HANDLERS);
  }

  /** Waits for the tasks so far, even if the thread is interrupted. */
  void await() {
    last.join();
  }
}
