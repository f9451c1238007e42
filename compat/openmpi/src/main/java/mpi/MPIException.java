package mpi;

import dev.cohort.mpi.MpiException;

/** A call failed. If Cohort found the error, its own exception is the cause. */
public final class MPIException extends Exception {
  private static final long serialVersionUID = 1;

  private final int errorClass;

  public MPIException(String message) {
    super(message);
    errorClass = MPI.ERR_OTHER;
  }

  public MPIException(Throwable cause) {
    super(cause);
    errorClass = MPI.ERR_OTHER;
  }

  MPIException(int errorClass, MpiException cause) {
    super(cause.getMessage(), cause);
    this.errorClass = errorClass;
  }

  /** Returns the class, since no code is more particular. */
  public int getErrorCode() {
    return errorClass;
  }

  /** Returns one of the {@code MPI.ERR_} constants: {@code MPI_Error_class}. */
  public int getErrorClass() {
    return errorClass;
  }
}
