package mpi;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.PersistentRequest;
import org.jspecify.annotations.Nullable;

/** A send or a receive that can be started many times. */
public final class Prequest extends Request {
  private @Nullable PersistentRequest prepared;

  Prequest(PersistentRequest prepared, Guard guard) {
    super(null, guard);
    this.prepared = prepared;
  }

  @Override
  boolean isPrepared() {
    return prepared != null;
  }

  /** {@code MPI_Start}. */
  public void start() throws MPIException {
    try {
      Guard.live(prepared, ErrorClass.REQUEST, "request").start();
      running = prepared;
      seen = false;
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Startall}. */
  public static void startAll(Prequest[] requests) throws MPIException {
    for (Prequest request : requests) {
      request.start();
    }
  }

  @Override
  public void free() throws MPIException {
    super.free();
    prepared = null;
  }
}
