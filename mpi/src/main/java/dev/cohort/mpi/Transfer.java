package dev.cohort.mpi;

import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.os.Outline;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call's arguments, and its way through the engine. Each kind of call is written once: a blocking
 * call takes all the steps at once, and a {@link Request} takes them as the user asks.
 */
abstract class Transfer {
  // Not final: see Outline.
  private static MethodHandle runner =
      Outline.of(MethodHandles.lookup(), "enter", MethodType.methodType(void.class));

  @Nullable Transfer nextSpare;

  private @Nullable Comm comm;
  private String call = "";

  /** Checks the arguments, and works out whatever is the same for every start. */
  abstract void prepare(Comm comm, boolean persistent);

  /** Opens the buffers, and returns the operation, ready to start. */
  abstract Operation open(Comm comm, boolean blocking);

  /** Hears that a request has started the operation. */
  void onStarted(Comm comm) {}

  /** Hears that the user tests the running operation. */
  void onTest() {}

  /** Tries to cancel the running operation of a request. */
  void cancel(Comm comm, Operation running, Request request) {
    comm.engine.cancel(running, request);
  }

  /** Closes whichever buffers are open. Only a completed operation has written to them. */
  void close(boolean completed) {}

  /** Lets go of the user's memory. */
  void clear() {}

  /** Returns whether only the thread that started this can {@link #close} it. */
  boolean needsItsThread() {
    return false;
  }

  /** Describes the completed operation. */
  Status status(Comm comm) {
    return Status.EMPTY;
  }

  /** Describes the call for an interceptor. */
  Interceptor.Call describe(Interceptor.Mode mode) {
    return describe(mode, Mpi.UNDEFINED, Mpi.UNDEFINED, 0);
  }

  final Interceptor.Call describe(Interceptor.Mode mode, int peer, int tag, long bytes) {
    return new Interceptor.Call(call, mode, comm(), peer, tag, bytes);
  }

  /** Begins to set up a call. */
  final void bind(Comm comm, String call) {
    // Before anything changes, since the operator's own call may be using this.
    comm.engine.requireNotInOperator();
    this.comm = comm;
    this.call = call;
  }

  /** Like {@link #bind}, for a transfer that no call is using, and that may be bound so already. */
  final void rebind(Comm comm, String call) {
    if (this.comm != comm) {
      this.comm = comm;
      this.call = call;
    }
  }

  final String call() {
    return call;
  }

  final Comm comm() {
    return Objects.requireNonNull(comm);
  }

  /** Lets go of everything once a request is done with this, and offers it for the next one. */
  final void retire() {
    Workspace workspace = comm().owner.workspace();
    comm = null;
    clear();
    workspace.recycle(this);
  }

  /** Runs the call to its end. */
  final void runBlocking() {
    try {
      runner.invokeExact(this);
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }

  @SuppressWarnings("UnusedMethod") // It is called through the runner.
  private void enter() {
    Interception interception = comm().owner.interception;
    if (interception == null) {
      if (!runPlainly(comm())) {
        run();
      }
    } else {
      try {
        interception.around(describe(Interceptor.Mode.BLOCKING), this::run);
      } finally {
        clear(); // The interceptor may have refused the call.
      }
    }
  }

  /** Runs the call if it has nothing to check or stage, and otherwise returns false. */
  boolean runPlainly(Comm comm) {
    return false;
  }

  private boolean run() {
    Comm comm = comm();
    Engine engine = comm.engine;
    MpiException error;
    boolean completed = false;
    try {
      try {
        comm.requireLive();
        prepare(comm, false);
        Operation operation = open(comm, true);
        engine.start(operation);
        engine.await(operation);
        completed = true;
        error = operation.error();
      } finally {
        this.comm = null;
        clear();
        close(completed);
      }
    } catch (MpiException e) {
      error = e;
    }
    if (error != null) {
      throw comm.raise(call, error);
    }
    return completed;
  }

  /** Returns an error from below as the user should see it, once the error handler has. */
  final MpiException raise(MpiException error) {
    return comm().raise(call, error);
  }
}
