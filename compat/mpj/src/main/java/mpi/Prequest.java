package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send or a receive that can be started many times. */
public class Prequest extends Request {
  private final Supplier<Request> starter;

  Prequest(Supplier<Request> starter) {
    this.starter = starter;
  }

  /** {@code MPI_Start}. */
  public void Start() throws MPIException {
    become(starter.get());
  }

  /** {@code MPI_Startall}. */
  public static void Startall(@Nullable Prequest[] requests) throws MPIException {
    for (Prequest request : requests) {
      if (request != null) {
        request.Start();
      }
    }
  }
}
