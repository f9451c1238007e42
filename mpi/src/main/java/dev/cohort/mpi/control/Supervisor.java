package dev.cohort.mpi.control;

import java.util.function.Function;

/** Whatever started this process, as far as launchers differ. */
interface Supervisor {
  /** Returns the client of the current run of MPI. */
  PmiClient pmi();

  /** See {@link Control#meet}. */
  default void meet() {
    pmi().barrier();
  }

  /** Ends the whole job. It never returns. */
  Error abort(int status, Throwable cause);

  /** Reports that a run of MPI has ended in good order. */
  void finish();

  /** Takes what answers surveys, if the launcher makes any. */
  default void onSurvey(Function<Boolean, String> status) {}
}
