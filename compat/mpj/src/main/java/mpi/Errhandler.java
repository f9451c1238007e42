package mpi;

import dev.cohort.mpi.MpiException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an error does: {@code MPI_Errhandler}. One handler serves the whole process. */
public class Errhandler {
  static final Errhandler FATAL = new Errhandler();
  static final Errhandler RETURN = new Errhandler();

  static volatile Errhandler current = RETURN;

  private Errhandler() {}

  /** Returns an error of Cohort's as this API's, unless it ends the job. */
  static MPIException raise(MpiException error) {
    if (current == FATAL && MPI.Initialized()) {
      throw MPI.COMM_WORLD.core.abort(1, String.valueOf(error.getMessage()));
    }
    return new MPIException(error);
  }

  static <T extends @Nullable Object> T get(Supplier<T> call) {
    try {
      return call.get();
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  static void run(Runnable call) {
    try {
      call.run();
    } catch (MpiException e) {
      throw raise(e);
    }
  }
}
