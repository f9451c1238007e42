package dev.cohort.mpi.transport.route;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.transport.Daemon;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Ends a job that has lost a rank, a moment later. If that rank has failed, its launcher knows why,
 * and so should be the first to report.
 */
final class LateAbort implements Consumer<MpiException> {
  private static final Duration DELAY = Duration.ofMillis(1500);

  private final Consumer<MpiException> abort;
  private boolean started;

  LateAbort(Consumer<MpiException> abort) {
    this.abort = abort;
  }

  @Override
  public void accept(MpiException cause) {
    if (!started) {
      started = true;
      new Daemon("cohort-abort", () -> abortSoon(cause)).start();
    }
  }

  private void abortSoon(MpiException cause) {
    try {
      Thread.sleep(DELAY);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    abort.accept(cause);
  }
}
