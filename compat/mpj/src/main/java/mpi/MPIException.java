package mpi;

import mpjdev.MPJDevException;

/** A call failed. Cohort's own exception, with the standard's error class, is the cause. */
public class MPIException extends MPJDevException {
  private static final long serialVersionUID = 1;

  public MPIException() {}

  public MPIException(String message) {
    super(message);
  }

  public MPIException(Throwable cause) {
    super(cause);
  }
}
