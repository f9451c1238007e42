package dev.cohort.mpi.engine;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;

/** Why a rank of another job can no longer be reached. */
final class Loss {
  private final String why;

  /** Whether the rank went without a word, so that others may be waiting for it in vain. */
  final boolean sudden;

  /** Whether an operation has failed of it. */
  boolean reported;

  Loss(String why, boolean sudden) {
    this.why = why;
    this.sudden = sudden;
  }

  MpiException report() {
    reported = true;
    return new MpiException(ErrorClass.PROC_ABORTED, why);
  }
}
