package dev.cohort.mpi.control;

import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * A job that this process has spawned. Until it is released, its failure is the holder's to report,
 * and it is killed when this process exits.
 */
public interface SpawnedJob {
  /** Completes, with the failure if there was one, once no process or file of the job remains. */
  CompletionStage<Optional<Failure>> ended();

  /** Ends the job in silence. It does not wait. */
  void kill();

  /**
   * Lets the job go on by itself. This process then waits for it before it exits, unless a signal
   * ends it. Its failure, earlier or later, is printed, and becomes the exit status of {@code
   * cohort run}.
   */
  void release();
}
