package dev.cohort.mpi;

import dev.cohort.mpi.dynamic.Relations.Errand;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Countdown;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Operation;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs an {@link Encounter} as a request, on a thread of its own, since it waits for sockets. */
final class Encountering extends Transfer {
  private final Encounter encounter;
  private final Countdown ended = Countdown.standingFor(new InterruptRelay());
  private volatile @Nullable Errand errand;
  private volatile boolean interrupted;
  private @Nullable Comm result;

  /** Withdraws the call when a thread that waits for it is interrupted. It never runs. */
  private final class InterruptRelay extends Operation {
    @Override
    protected void begin(Engine engine) {}

    @Override
    protected void interrupt(Engine engine) {
      interrupted = true;
      withdraw();
    }
  }

  Encountering(Encounter encounter) {
    this.encounter = encounter;
    bind(encounter.comm, encounter.call);
  }

  Comm result() {
    if (result == null) {
      throw encounter.comm.fail(ErrorClass.REQUEST, "value", "the request was cancelled");
    }
    return result;
  }

  @Override
  void prepare(Comm comm, boolean persistent) {}

  @Override
  Operation open(Comm comm, boolean blocking) {
    return ended;
  }

  /** The group's ids are exchanged here, so that the call keeps its place among the collectives. */
  @Override
  void onStarted(Comm comm) {
    Supplier<Context> own = Creation.startDuplicate(comm, encounter.call);
    Runnable task = () -> Interception.unseen(() -> meet(comm.engine, own));
    errand = comm.owner.relations().start(task, comm.rank() == encounter.root);
  }

  private void meet(Engine engine, Supplier<Context> own) {
    MpiException error = null;
    try {
      result = encounter.meet(own.get());
    } catch (RuntimeException | Error e) {
      error = MpiException.of(e);
    }
    boolean cancelled =
        error != null && error.errorClass() == ErrorClass.INTERRUPTED && !interrupted;
    ended.count(engine, cancelled ? null : error);
  }

  @Override
  void cancel(Comm comm, Operation running, Request request) {
    withdraw();
  }

  private void withdraw() {
    Objects.requireNonNull(errand).withdraw();
  }

  @Override
  Status status(Comm comm) {
    return result == null ? Status.CANCELLED : Status.EMPTY;
  }

  @Override
  Interceptor.Call describe(Interceptor.Mode mode) {
    return describe(mode, encounter.root, Mpi.UNDEFINED, 0);
  }
}
