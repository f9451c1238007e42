package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.compat.Requests;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An operation that has started: {@code MPI_Request}. Arrays of requests may have null entries. */
public class Request implements Freeable {
  final Guard guard;

  /** Null once the operation has been reported complete. */
  dev.cohort.mpi.@Nullable Request running;

  /**
   * Whether {@link #getStatus} has completed this run for Cohort, whose calls then pass over it.
   */
  boolean seen;

  Request(dev.cohort.mpi.@Nullable Request running, Guard guard) {
    this.running = running;
    this.guard = guard;
  }

  /** Returns whether this can be started again. */
  boolean isPrepared() {
    return false;
  }

  /** Returns whether this is complete or freed, and cannot be started again. */
  public final boolean isNull() {
    return running == null && !isPrepared();
  }

  /** Lets the operation go on unattended: {@code MPI_Request_free}. */
  @Override
  public void free() throws MPIException {
    dev.cohort.mpi.Request request = running;
    running = null;
    if (request != null) {
      var _ = request.future();
    }
  }

  /** {@code MPI_Cancel}. */
  public final void cancel() throws MPIException {
    guard.run(() -> Guard.live(running, ErrorClass.REQUEST, "request").cancel());
  }

  /** {@code MPI_Wait}. */
  public final void waitFor() throws MPIException {
    dev.cohort.mpi.Request request = running;
    if (request != null) {
      running = null;
      try {
        request.await();
      } catch (MpiException e) {
        throw guard.raise(e);
      }
    }
  }

  /** {@code MPI_Wait}. */
  public final Status waitStatus() throws MPIException {
    return finish(0);
  }

  /** {@code MPI_Test}. */
  public final boolean test() throws MPIException {
    return testStatus() != null;
  }

  /** Returns null if the operation is still going on: {@code MPI_Test}. */
  public final @Nullable Status testStatus() throws MPIException {
    return isComplete() ? waitStatus() : null;
  }

  /** As {@link #testStatus}, but the request stays active: {@code MPI_Request_get_status}. */
  public final @Nullable Status getStatus() throws MPIException {
    seen = isComplete();
    return seen ? new Status(await()) : null;
  }

  /** {@code MPI_Waitall}. */
  public static void waitAll(@Nullable Request[] requests) throws MPIException {
    for (Request request : requests) {
      if (request != null) {
        request.waitFor();
      }
    }
  }

  /** {@code MPI_Waitall}. */
  public static Status[] waitAllStatus(@Nullable Request[] requests) throws MPIException {
    return statuses(requests, IntStream.range(0, requests.length).toArray());
  }

  /** {@code MPI_Testall}. */
  public static boolean testAll(@Nullable Request[] requests) throws MPIException {
    return testAllStatus(requests) != null;
  }

  /** Returns null unless all are complete: {@code MPI_Testall}. */
  public static Status @Nullable [] testAllStatus(@Nullable Request[] requests)
      throws MPIException {
    return guardOf(requests).get(active(requests)::testAll) ? waitAllStatus(requests) : null;
  }

  /** Returns {@link MPI#UNDEFINED} if none is active: {@code MPI_Waitany}. */
  public static int waitAny(@Nullable Request[] requests) throws MPIException {
    return waitAnyStatus(requests).getIndex();
  }

  /** {@code MPI_Waitany}. */
  public static Status waitAnyStatus(@Nullable Request[] requests) throws MPIException {
    return statusAt(requests, any(requests, true).getAsInt());
  }

  /** Returns {@link MPI#UNDEFINED} if none has completed: {@code MPI_Testany}. */
  public static int testAny(@Nullable Request[] requests) throws MPIException {
    Status status = testAnyStatus(requests);
    return status == null ? MPI.UNDEFINED : status.getIndex();
  }

  /** Returns null if some are active and none is complete: {@code MPI_Testany}. */
  public static @Nullable Status testAnyStatus(@Nullable Request[] requests) throws MPIException {
    OptionalInt done = any(requests, false);
    return done.isEmpty() ? null : statusAt(requests, done.getAsInt());
  }

  /** Returns null if none is active: {@code MPI_Waitsome}. */
  public static int @Nullable [] waitSome(@Nullable Request[] requests) throws MPIException {
    return indices(waitSomeStatus(requests));
  }

  /** Returns null if none is active: {@code MPI_Waitsome}. */
  public static Status @Nullable [] waitSomeStatus(@Nullable Request[] requests)
      throws MPIException {
    return some(requests, true);
  }

  /** Returns null if none is active: {@code MPI_Testsome}. */
  public static int @Nullable [] testSome(@Nullable Request[] requests) throws MPIException {
    return indices(testSomeStatus(requests));
  }

  /** Returns null if none is active: {@code MPI_Testsome}. */
  public static Status @Nullable [] testSomeStatus(@Nullable Request[] requests)
      throws MPIException {
    return some(requests, false);
  }

  private boolean isComplete() throws MPIException {
    dev.cohort.mpi.Request request = running;
    return request == null || guard.get(request::isComplete);
  }

  private dev.cohort.mpi.Status await() throws MPIException {
    dev.cohort.mpi.Request request = running;
    try {
      return request == null ? Status.ofBytes(0) : request.await();
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  private Status finish(int index) throws MPIException {
    try {
      return new Status(await(), index);
    } finally {
      running = null;
    }
  }

  private static OptionalInt any(@Nullable Request[] requests, boolean waits) throws MPIException {
    int seen = firstSeen(requests);
    return seen >= 0
        ? OptionalInt.of(seen)
        : guardOf(requests).get(() -> active(requests).any(waits));
  }

  private static Status @Nullable [] some(@Nullable Request[] requests, boolean waits)
      throws MPIException {
    Requests active = active(requests);
    if (active.isEmpty()) {
      return null;
    }
    boolean hasSeen = firstSeen(requests) >= 0;
    int[] done = guardOf(requests).get(() -> active.some(waits && !hasSeen));
    if (hasSeen) {
      IntStream seen = IntStream.range(0, requests.length).filter(i -> isSeen(requests[i]));
      done = IntStream.concat(seen, Arrays.stream(done)).sorted().toArray();
    }
    return statuses(requests, done);
  }

  private static int firstSeen(@Nullable Request[] requests) {
    for (int i = 0; i < requests.length; i++) {
      if (isSeen(requests[i])) {
        return i;
      }
    }
    return -1;
  }

  private static boolean isSeen(@Nullable Request request) {
    return request != null && request.seen && request.running != null;
  }

  private static int @Nullable [] indices(Status @Nullable [] statuses) {
    return statuses == null ? null : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
  }

  private static Status[] statuses(@Nullable Request[] requests, int[] indices)
      throws MPIException {
    Status[] statuses = new Status[indices.length];
    for (int i = 0; i < indices.length; i++) {
      statuses[i] = statusAt(requests, indices[i]);
    }
    return statuses;
  }

  private static Status statusAt(@Nullable Request[] requests, int index) throws MPIException {
    Request request = index < 0 ? null : requests[index];
    return Objects.requireNonNullElse(request, MPI.REQUEST_NULL).finish(DIALECT.out(index));
  }

  private static Requests active(@Nullable Request[] requests) {
    return new Requests(requests, (Request request) -> request.running);
  }

  /** The first active request's handler stands for them all. */
  private static Guard guardOf(@Nullable Request[] requests) {
    for (Request request : requests) {
      if (request != null && request.running != null) {
        return request.guard;
      }
    }
    return Guard.global();
  }
}
