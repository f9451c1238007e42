package dev.cohort.mpi;

import static java.lang.invoke.MethodType.methodType;

import dev.cohort.mpi.collective.Agenda;
import dev.cohort.mpi.collective.Script;
import dev.cohort.mpi.collective.Sprint;
import dev.cohort.mpi.data.PlainArrays;
import dev.cohort.mpi.os.Outline;
import dev.cohort.mpi.plan.Placement;
import dev.cohort.mpi.transport.shm.Seats;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Repeats a blocking collective call on primitive arrays, which then needs nothing checked. */
final class Rerun {
  // Not final: see Outline.
  private static MethodHandle runner =
      Outline.of(
          MethodHandles.lookup(),
          "enter",
          methodType(
              boolean.class, Object.class, long.class, Object.class, long.class, String.class));

  private final Comm comm;
  private final Rank owner;
  private final Script script;
  private final @Nullable Seats seats;
  private final @Nullable Sprint sprint;
  private final long inputBytes;
  private final long resultBytes;
  private final boolean usesBoth;

  Rerun(Collecting call, Script script, boolean usesBoth) {
    comm = call.comm();
    owner = comm.owner;
    this.script = script;
    this.usesBoth = usesBoth;
    inputBytes = call.input.bytes();
    resultBytes = call.result.bytes();
    Seats crowd = comm.recipes.placement(comm) == Placement.CROWD ? owner.router.seats() : null;
    seats = crowd != null && script.meetsAll(crowd.ranks()) ? crowd : null;
    sprint = Sprint.of(script, comm.engine, seats);
  }

  /** Runs the call to its end, or does nothing and returns false. */
  boolean tryRun(
      @Nullable Object input, long inputAt, @Nullable Object result, long resultAt, String call) {
    try {
      return (boolean) runner.invokeExact(this, input, inputAt, result, resultAt, call);
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }

  @SuppressWarnings("UnusedMethod") // It is called through the runner.
  private boolean enter(
      @Nullable Object input, long inputAt, @Nullable Object result, long resultAt, String call) {
    boolean suits = owner.interception == null && suits(input, result);
    if (suits) {
      run(input, inputAt, result, resultAt, call);
    }
    return suits;
  }

  boolean suits(@Nullable Object input, @Nullable Object result) {
    return isArrayOrAbsent(input) && isArrayOrAbsent(result) && !(usesBoth && input == result);
  }

  void run(
      @Nullable Object input, long inputAt, @Nullable Object result, long resultAt, String call) {
    MpiException error;
    try {
      Sprint.Outcome outcome =
          sprint == null ? Sprint.Outcome.UNBEGUN : sprint.run(input, inputAt, result, resultAt);
      if (outcome == Sprint.Outcome.DONE) {
        return;
      }
      error =
          complete(
              input, inputAt, result, resultAt, outcome == Sprint.Outcome.BEGUN ? sprint : null);
    } catch (MpiException e) {
      error = e;
    }
    if (error != null) {
      throw comm.raise(call, error);
    }
  }

  private @Nullable MpiException complete(
      @Nullable Object input,
      long inputAt,
      @Nullable Object result,
      long resultAt,
      @Nullable Sprint begun) {
    // Before anything changes, since the operator's own call may be using the workspace.
    comm.engine.requireNotInOperator();
    Scheduled call = owner.workspace().collecting;
    try {
      call.input.wrap(input, inputAt, inputBytes);
      call.result.wrap(result, resultAt, resultBytes);
      if (begun == null) {
        call.schedule.set(script, Agenda.NEXT_IN_ORDER, true);
        call.schedule.arriveAt(seats);
      } else {
        call.schedule.resume(begun);
      }
      comm.engine.start(call.schedule);
      comm.engine.await(call.schedule);
      return call.schedule.error();
    } finally {
      call.input.span.close(0);
      call.result.span.close(0);
    }
  }

  private static boolean isArrayOrAbsent(@Nullable Object base) {
    return base == null || PlainArrays.isPrimitiveArray(base);
  }
}
