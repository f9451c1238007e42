package dev.cohort.mpi;

import dev.cohort.mpi.engine.Operation;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An operation that goes on while the caller does other things: {@code MPI_Request}. Its buffers
 * belong to MPI until a wait or test call has reported it complete. It is inactive from then on,
 * and the calls on several requests pass over it. Only one thread at a time may wait for or test a
 * request, but any may cancel it.
 *
 * <p>An interrupt of a thread that waits withdraws the unmatched receives that it waits for. The
 * wait then throws an {@link MpiException} of class {@link ErrorClass#INTERRUPTED}.
 */
public sealed class Request permits PersistentRequest, ValueRequest {
  final Comm comm;

  /** The call, until a request that is not persistent has finished with it. */
  @Nullable Transfer transfer;

  /** The operation, from its start until a wait or test has reported it complete. */
  @Nullable Operation operation;

  /** Why the last run failed, once a wait or test call has reported that. */
  @Nullable MpiException failure;

  private Status status = Status.EMPTY;

  /** Makes an active request. With no transfer, there is nothing to do when it completes. */
  Request(Comm comm, @Nullable Transfer transfer, @Nullable Operation operation) {
    this.comm = comm;
    this.transfer = transfer;
    this.operation = operation;
    if (operation != null) {
      comm.owner.countRequests(1);
    }
  }

  /** Makes a request that is yet to be {@link #launch launched}. */
  Request(Transfer transfer) {
    this(transfer.comm(), transfer, null);
  }

  /** Checks the call, and starts it unless it is persistent. */
  static <R extends Request> R launch(R request) {
    Transfer transfer = Objects.requireNonNull(request.transfer);
    Interception interception = request.comm.owner.interception;
    boolean persistent = request instanceof PersistentRequest;
    if (interception == null) {
      return prepared(request, transfer, persistent);
    }
    var mode = persistent ? Interceptor.Mode.PERSISTENT : Interceptor.Mode.NONBLOCKING;
    return interception.around(
        transfer.describe(mode), () -> prepared(request, transfer, persistent));
  }

  private static <R extends Request> R prepared(R request, Transfer transfer, boolean persistent) {
    try {
      request.comm.requireLive();
      transfer.prepare(request.comm, persistent);
    } catch (MpiException e) {
      throw transfer.raise(e);
    }
    if (!persistent) {
      request.activate();
    }
    return request;
  }

  final void activate() {
    Transfer transfer = Objects.requireNonNull(this.transfer);
    try {
      Operation opened = transfer.open(comm, false);
      comm.engine.startInBackground(opened, this);
      operation = opened;
      comm.owner.countRequests(1);
    } catch (MpiException e) {
      transfer.close(false);
      throw transfer.raise(e);
    }
    transfer.onStarted(comm);
  }

  /** Waits until the operation is complete, and returns its status: {@code MPI_Wait}. */
  public final Status await() {
    return comm.owner.interception == null ? finish() : intercepted("await", this::finish);
  }

  final Status finish() {
    Operation running = operation;
    if (transfer instanceof PlainReceive plain && running != null && running.hasSucceeded()) {
      return finishPlainly(plain);
    }
    // A request with a future was counted off when it got that.
    if (running != null && !(transfer instanceof Handover)) {
      comm.owner.countRequests(-1);
    }
    if (running != null && transfer != null) {
      finish(running, transfer);
    }
    operation = null;
    return status;
  }

  private Status finishPlainly(PlainReceive plain) {
    comm.owner.countRequests(-1);
    transfer = null;
    operation = null;
    status = plain.finish(comm);
    return status;
  }

  final Status finish(Operation running, Transfer transfer) {
    MpiException error;
    try {
      comm.engine.await(running);
      operation = null;
      transfer.close(true);
      status = running.isCancelled() ? Status.CANCELLED : transfer.status(comm);
      error = running.error();
    } catch (MpiException e) {
      error = e;
    }
    if (error != null) {
      failure = error;
      status = Status.EMPTY;
      throw transfer instanceof Handover ? error : transfer.raise(error);
    }
    if (!(this instanceof PersistentRequest) && !(transfer instanceof Handover)) {
      this.transfer = null;
      transfer.retire();
    }
    return status;
  }

  /**
   * Completes the request if that takes no waiting, and returns whether it did: {@code MPI_Test}.
   */
  public final boolean test() {
    return comm.owner.interception == null ? tryFinish() : intercepted("test", this::tryFinish);
  }

  private boolean tryFinish() {
    boolean ready = poll();
    if (ready) {
      finish();
    }
    return ready;
  }

  /**
   * Returns whether {@link #await} would return at once, and leaves the request active: {@code
   * MPI_Request_get_status}.
   */
  public final boolean isComplete() {
    return comm.owner.interception == null ? poll() : intercepted("isComplete", this::poll);
  }

  final boolean poll() {
    Transfer transfer = this.transfer;
    if (!isReady() && transfer != null) {
      transfer.onTest();
      comm.engine.poll(operation);
      if (!isReady()) {
        comm.engine.onVainTest();
      }
    }
    return isReady();
  }

  final boolean isReady() {
    Operation running = operation;
    return running == null || running.isDone();
  }

  /** Returns the status of the completed request. */
  public final Status status() {
    if (transfer instanceof Handover handover && isReady()) {
      return handover.status(comm);
    }
    if (operation != null) {
      throw comm.fail(ErrorClass.REQUEST, "status", "the request is active; await it first");
    }
    return status;
  }

  /**
   * Tries to cancel a send, a receive or a generalized request: {@code MPI_Cancel}. It must still
   * be awaited, and {@link Status#isCancelled} then tells whether this was in time. That wait needs
   * no call by the peer.
   */
  public final void cancel() {
    intercepted("cancel", this::tryCancel);
  }

  final boolean tryCancel() {
    Operation running = operation;
    VarHandle.acquireFence(); // Whoever sees a Handover's stand-in must see the Handover too.
    Transfer transfer = this.transfer;
    if (running != null && transfer != null) {
      transfer.cancel(comm, running, this);
    }
    return running != null;
  }

  /**
   * Returns a future that completes as soon as the operation has, with no call by the user. Its
   * actions may call MPI. They run on a thread of their own, or on the thread that adds them once
   * it is complete. The wait and test calls still work. Cancelling the future does not cancel the
   * operation.
   */
  public final CompletableFuture<Status> future() {
    return intercepted("future", this::handOver);
  }

  private CompletableFuture<Status> handOver() {
    if (transfer instanceof Handover handover) {
      return handover.future();
    }
    if (operation != null && transfer != null) {
      Handover handover = Handover.start(this);
      comm.owner.countRequests(-1);
      return handover.future();
    }
    return failure == null
        ? CompletableFuture.completedFuture(status)
        : CompletableFuture.failedFuture(failure);
  }

  /**
   * Runs a handler, on a thread of its own, as soon as the operation has succeeded or been
   * cancelled. The result reports a failure of either.
   */
  public final CompletableFuture<Void> onCompletion(Consumer<? super Status> handler) {
    return intercepted("onCompletion", this::handOver).thenAcceptAsync(handler, Handover.HANDLERS);
  }

  final <T> T intercepted(String name, Supplier<T> body) {
    return Interception.around(comm, name, Interceptor.Mode.ON_REQUESTS, body);
  }

  /**
   * Waits for all requests: {@code MPI_Waitall}. If some fail, it throws after the last is done.
   */
  public static void awaitAll(Request... requests) {
    awaitAll(Arrays.asList(requests));
  }

  /** The same, for a list. */
  public static void awaitAll(List<? extends Request> requests) {
    Completion.all("awaitAll", requests, true);
  }

  /** Completes all requests if all can be, and otherwise none: {@code MPI_Testall}. */
  public static boolean testAll(Request... requests) {
    return testAll(Arrays.asList(requests));
  }

  /** The same, for a list. */
  public static boolean testAll(List<? extends Request> requests) {
    return Completion.all("testAll", requests, false);
  }

  /**
   * Waits for one request, and returns its index, or {@link Mpi#UNDEFINED} if none is active:
   * {@code MPI_Waitany}.
   */
  public static int awaitAny(Request... requests) {
    return awaitAny(Arrays.asList(requests));
  }

  /** The same, for a list. */
  public static int awaitAny(List<? extends Request> requests) {
    int[] done = Completion.some("awaitAny", requests, 1, true);
    return done.length == 0 ? Mpi.UNDEFINED : done[0];
  }

  /** Returns what {@link #awaitAny} would, or nothing if that would wait: {@code MPI_Testany}. */
  public static OptionalInt testAny(Request... requests) {
    return testAny(Arrays.asList(requests));
  }

  /** The same, for a list. */
  public static OptionalInt testAny(List<? extends Request> requests) {
    int[] done = Completion.some("testAny", requests, 1, false);
    if (done.length > 0) {
      return OptionalInt.of(done[0]);
    }
    return Completion.active(requests).isEmpty()
        ? OptionalInt.of(Mpi.UNDEFINED)
        : OptionalInt.empty();
  }

  /**
   * Waits for at least one request, completes all that can be, and returns their indices, which are
   * none only if no request is active: {@code MPI_Waitsome}.
   */
  public static int[] awaitSome(Request... requests) {
    return awaitSome(Arrays.asList(requests));
  }

  /** The same, for a list. */
  public static int[] awaitSome(List<? extends Request> requests) {
    return Completion.some("awaitSome", requests, requests.size(), true);
  }

  /** Completes the requests that can be, and returns their indices: {@code MPI_Testsome}. */
  public static int[] testSome(Request... requests) {
    return testSome(Arrays.asList(requests));
  }

  /** The same, for a list. */
  public static int[] testSome(List<? extends Request> requests) {
    return Completion.some("testSome", requests, requests.size(), false);
  }
}
