package dev.cohort.mpi;

import dev.cohort.mpi.engine.Countdown;
import dev.cohort.mpi.engine.Operation;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Takes a request's operation to a virtual thread, which waits for it and completes a future. The
 * request is left with a stand-in that completes just before the future does.
 */
final class Handover extends Transfer {
  /** Platform threads, since a handler that computes would hold up all virtual ones of its rank. */
  static final Executor HANDLERS =
      Executors.newCachedThreadPool(
          Thread.ofPlatform()
              .daemon()
              .inheritInheritableThreadLocals(false)
              .name("cohort-handler")
              .factory());

  /** What a persistent request goes back to for its next start. */
  final Transfer original;

  private final CompletableFuture<Status> future = new CompletableFuture<>();
  private final Operation running;
  private final Countdown standIn;
  private Status status = Status.EMPTY;

  private Handover(Request request, Operation running) {
    this.running = running;
    original = Objects.requireNonNull(request.transfer);
    standIn = Countdown.standingFor(running);
    bind(request.comm, "future");
    request.comm.engine.start(standIn);
    request.transfer = this;
    VarHandle.releaseFence(); // See Request.tryCancel.
    request.operation = standIn;
  }

  /** Takes over an active request. */
  static Handover start(Request request) {
    if (Objects.requireNonNull(request.transfer).needsItsThread()) {
      throw request.comm.fail(
          ErrorClass.BUFFER,
          "future",
          "another thread cannot fill a confined segment; use a shared arena");
    }
    var handover = new Handover(request, Objects.requireNonNull(request.operation));
    Thread.ofVirtual().name("cohort-completion").start(handover::finish);
    return handover;
  }

  /** Makes a request that has failed active again, so that a later call reports the error. */
  static void postpone(Request request, MpiException error) {
    new Handover(request, Operation.COMPLETED).fail(error);
  }

  /** Returns a copy, so that what one caller does to it cannot reach another. */
  CompletableFuture<Status> future() {
    return future.copy();
  }

  private void finish() {
    try {
      // Not as a request, since the end of the rank is nothing for the error handler.
      comm().engine.await(running);
      // A persistent request never offers its transfer for reuse.
      status = new PersistentRequest(original).finish(running, original);
    } catch (Throwable e) {
      fail(MpiException.of(e));
      return;
    }
    standIn.count(comm().engine, null);
    HANDLERS.execute(() -> future.complete(status));
  }

  private void fail(MpiException error) {
    standIn.count(comm().engine, error);
    HANDLERS.execute(() -> future.completeExceptionally(error));
  }

  @Override
  void prepare(Comm comm, boolean persistent) {
    original.prepare(comm, persistent);
  }

  @Override
  Operation open(Comm comm, boolean blocking) {
    return original.open(comm, blocking);
  }

  @Override
  void cancel(Comm comm, Operation ignored, Request request) {
    original.cancel(comm, running, request);
  }

  @Override
  Status status(Comm comm) {
    return status;
  }
}
