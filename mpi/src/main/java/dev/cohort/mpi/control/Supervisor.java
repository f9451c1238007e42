package dev.cohort.mpi.control;

/** Whatever started this process, as far as the ways to end differ from one launcher to another. */
interface Supervisor {
  /** Ends the whole job. It never returns. */
  Error abort(int status, Throwable cause);

  /** Reports that a run of MPI, which used this client, has ended in good order. */
  void finish(PmiClient pmi);
}
