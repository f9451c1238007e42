package mpi;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The error handler of a communicator, a window or a file. It is not Cohort's handler, so new code
 * that shares a communicator still gets its exceptions.
 */
final class Guard {
  interface Call<T> {
    T make() throws MPIException;
  }

  volatile Errhandler handler;

  Guard(Errhandler handler) {
    this.handler = handler;
  }

  /**
   * Returns the guard of calls that have none. Open MPI 4 takes the world's, and 5 that of self.
   */
  static Guard global() {
    return MPI.COMM_SELF.guard.handler.fatal ? MPI.COMM_WORLD.guard : MPI.COMM_SELF.guard;
  }

  /** Returns what a handle stands for, or throws if it is null or has been freed. */
  static <T> T live(@Nullable T core, ErrorClass errorClass, String what) {
    if (core == null) {
      throw new MpiException(errorClass, "the " + what + " is null, or has been freed");
    }
    return core;
  }

  /** Makes a call for {@code clone}, which may throw no checked exception. */
  static <T> T unchecked(Call<T> call) {
    try {
      return call.make();
    } catch (MPIException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  <T extends @Nullable Object> T get(Supplier<T> call) throws MPIException {
    try {
      return call.get();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  void run(Runnable call) throws MPIException {
    try {
      call.run();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  Request start(Supplier<dev.cohort.mpi.Request> call) throws MPIException {
    return new Request(get(call), this);
  }

  /** Returns an error of Cohort's as this API's, unless it ends the job. */
  MPIException raise(MpiException error) {
    int number = numberOf(error.errorClass());
    handle(number, "MPI_ERR_" + error.errorClass() + ": " + error.getMessage());
    return new MPIException(number, error);
  }

  /** {@code MPI_Comm_call_errhandler} and its like. */
  void call(int errorCode) {
    handle(errorCode, "callErrhandler(" + errorCode + ") was called");
  }

  private void handle(int status, String why) {
    if (handler.fatal && !MPI.COMM_WORLD.isNull()) {
      throw MPI.COMM_WORLD.core().abort(status, why + ", under MPI.ERRORS_ARE_FATAL");
    }
  }

  /** Cohort's classes have the standard's names, and so have this API's constants. */
  private static int numberOf(ErrorClass errorClass) {
    try {
      return MPIConstants.class.getField("ERR_" + errorClass).getInt(null);
    } catch (ReflectiveOperationException newerThanThisApi) {
      return MPI.ERR_OTHER;
    }
  }
}
