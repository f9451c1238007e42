package mpi;

/** Whether an error ends the job or is thrown: {@code MPI_Errhandler}. */
public final class Errhandler {
  final boolean fatal;

  Errhandler(boolean fatal) {
    this.fatal = fatal;
  }
}
