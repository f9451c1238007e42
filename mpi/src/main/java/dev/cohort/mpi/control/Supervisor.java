package dev.cohort.mpi.control;

import java.util.function.Function;

/** Whatever started this process, as far as launchers differ. */
interface Supervisor {
  /** Ends the whole job. It never returns. */
  Error abort(int status, Throwable cause);

  /** Reports that a run of MPI, which used this client, has ended in good order. */
  void finish(PmiClient pmi);

  /** Takes what answers surveys, if the launcher makes any. */
  default void onSurvey(Function<Boolean, String> status) {}
}
