package mpi;

import dev.cohort.compat.Requests;
import dev.cohort.mpi.MpiException;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An operation that has started: {@code MPI_Request}. Arrays of requests may have null entries. */
public class Request {
  /** Null once the operation has been reported complete. */
  private dev.cohort.mpi.@Nullable Request running;

  /** The bytes of each element that a receive of primitives takes. */
  private int unit = 1;

  /** Delivers what a receive of other data has got. */
  private @Nullable Function<dev.cohort.mpi.Status, Status> delivery;

  Request() {}

  Request(dev.cohort.mpi.Request running, int unit) {
    this.running = running;
    this.unit = unit;
  }

  Request(dev.cohort.mpi.Request running, Function<dev.cohort.mpi.Status, Status> delivery) {
    this.running = running;
    this.delivery = delivery;
  }

  final void become(Request started) {
    running = started.running;
    unit = started.unit;
    delivery = started.delivery;
  }

  /** {@code MPI_Wait}. */
  public Status Wait() throws MPIException {
    dev.cohort.mpi.Request request = running;
    if (request == null) {
      return Status.empty();
    }
    try {
      dev.cohort.mpi.Status found = request.await();
      return delivery == null ? Status.of(found, unit) : delivery.apply(found);
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    } finally {
      running = null;
    }
  }

  /** Returns null if the operation is still going on: {@code MPI_Test}. */
  public @Nullable Status Test() throws MPIException {
    dev.cohort.mpi.Request request = running;
    return request == null || Errhandler.get(request::isComplete) ? Wait() : null;
  }

  /** Returns whether there is no operation to complete. */
  public boolean Is_null() throws MPIException {
    return running == null;
  }

  /** Tries to cancel the operation, which must still be completed: {@code MPI_Cancel}. */
  public void Cancel() throws MPIException {
    dev.cohort.mpi.Request request = running;
    if (request != null) {
      Errhandler.run(request::cancel);
    }
  }

  /** Does nothing: an operation goes on without its request. */
  @Override
  @SuppressWarnings({"removal", "Finalize"}) // Programs call it.
  public void finalize() throws MPIException {}

  /** {@code MPI_Waitall}. */
  public static @Nullable Status[] Waitall(@Nullable Request[] requests) throws MPIException {
    @Nullable Status[] statuses = new Status[requests.length];
    for (int i = 0; i < requests.length; i++) {
      Request request = requests[i];
      statuses[i] = request == null ? null : request.Wait();
    }
    return statuses;
  }

  /** Returns null unless all are complete: {@code MPI_Testall}. */
  public static @Nullable Status @Nullable [] Testall(@Nullable Request[] requests)
      throws MPIException {
    return Errhandler.get(active(requests)::testAll) ? Waitall(requests) : null;
  }

  /** The status's index is {@code MPI.UNDEFINED} if none is active: {@code MPI_Waitany}. */
  public static Status Waitany(@Nullable Request[] requests) throws MPIException {
    return statusAt(requests, Errhandler.get(() -> active(requests).any(true)).getAsInt());
  }

  /** Returns null unless an active request is complete: {@code MPI_Testany}. */
  public static @Nullable Status Testany(@Nullable Request[] requests) throws MPIException {
    OptionalInt done = Errhandler.get(() -> active(requests).any(false));
    return done.orElse(-1) < 0 ? null : statusAt(requests, done.getAsInt());
  }

  /** {@code MPI_Waitsome}. */
  public static Status[] Waitsome(@Nullable Request[] requests) throws MPIException {
    return some(requests, true);
  }

  /** {@code MPI_Testsome}. */
  public static Status[] Testsome(@Nullable Request[] requests) throws MPIException {
    return some(requests, false);
  }

  private static Status[] some(@Nullable Request[] requests, boolean waits) {
    return Arrays.stream(Errhandler.get(() -> active(requests).some(waits)))
        .mapToObj(index -> statusAt(requests, index))
        .toArray(Status[]::new);
  }

  private static Status statusAt(@Nullable Request[] requests, int index) {
    Request request = index < 0 ? null : requests[index];
    Status status = request == null ? Status.empty() : request.Wait();
    status.index = MPI.DIALECT.out(index);
    return status;
  }

  private static Requests active(@Nullable Request[] requests) {
    return new Requests(requests, (Request request) -> request.running);
  }
}
