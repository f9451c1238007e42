package dev.cohort.mpi;

import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.engine.Batch;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.window.Access;
import dev.cohort.mpi.window.Access.Kind;
import dev.cohort.mpi.window.Exposure;
import dev.cohort.mpi.window.Target;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An access to a window. */
final class Accessing extends Transfer {
  final Operand data = new Operand();
  final Operand result = new Operand();
  final Access access = new Access();

  private final Span memory = new Span();
  private final long[] operandWord = new long[1];
  private final long[] resultWord = new long[1];
  private @Nullable Window window;
  private Datatype<?> datatype = Datatype.BYTE;
  private @Nullable Op<?> op;
  private int rank;
  private long displacement;

  /** The rank's part of the window, or null if there is nothing to do. */
  private @Nullable Target target;

  private @Nullable Operation running;

  /** Sets up the call, but for its buffers. */
  Accessing set(
      Window window, String call, int rank, long displacement, long count, Datatype<?> datatype) {
    bind(window.face, call);
    this.window = window;
    this.rank = rank;
    this.displacement = displacement;
    this.datatype = datatype;
    access.count = count;
    return this;
  }

  Accessing as(Kind kind, boolean fetches) {
    access.kind = kind;
    access.fetches = fetches;
    return this;
  }

  Accessing as(Op<?> op, boolean fetches) {
    this.op = op;
    return as(kindOf(op), fetches);
  }

  static Kind kindOf(Op<?> op) {
    return op == Op.NO_OP ? Kind.READ : op == Op.REPLACE ? Kind.REPLACE : Kind.COMBINE;
  }

  private Window window() {
    return Objects.requireNonNull(window);
  }

  @Override
  void prepare(Comm comm, boolean persistent) {
    Window window = window();
    window.requireLive();
    target = null;
    if (rank == Mpi.PROC_NULL) {
      return;
    }
    Target aimed = window.target(rank);
    window.epochs.requireCovers(rank);
    access.type = datatype.map;
    access.bytes = measure();
    if (access.bytes > 0) {
      aimed.aim(access, displacement);
      checkUpdate(window);
      window.epochs.onAccess();
      target = aimed;
    }
  }

  /** Returns the bytes that move. As with a message, they may be fewer than there is room for. */
  private long measure() {
    long there = Sizes.times(DataChecks.count("count", access.count), access.type.size());
    Kind kind = access.kind;
    if (access.fetches) {
      result.require("result");
      requireFits(access.type, there, result.type, result.bytes());
    }
    if (!kind.writes()) {
      data.clear();
      return there;
    }
    data.require("origin");
    requireFits(data.type, data.bytes(), access.type, there);
    if (access.fetches) {
      requireFits(access.type, there, data.type, data.bytes());
      data.requireApartFrom(result);
    }
    return data.bytes();
  }

  private static void requireFits(TypeMap from, long bytes, TypeMap to, long room) {
    if (bytes > room) {
      throw new MpiException(ErrorClass.TRUNCATE, bytes + " bytes do not fit in " + room);
    }
    if (from != to && bytes > 0) {
      int sent = from.signature(bytes);
      if (sent != 0 && to.signature(bytes) != 0 && !to.startsWith(sent, bytes)) {
        throw new MpiException(ErrorClass.TYPE, "data of " + from + " cannot become " + to);
      }
    }
  }

  private void checkUpdate(Window window) {
    if (access.kind.writes() && access.type.overlapsItself(access.count)) {
      throw new MpiException(ErrorClass.TYPE, "the target's datatype names some elements twice");
    }
    if (access.kind == Kind.COMBINE) {
      Op<?> combining = Objects.requireNonNull(op, "the operator");
      access.operator = window.operators.numberOf(combining);
      Reducer reducer = combining.reducer(access.type);
      access.reducer = reducer;
      DataChecks.wholeOperands(access.bytes, reducer.unit());
    }
  }

  /** Runs an access that the next synchronisation completes. */
  void issue() {
    Interception interception = comm().owner.interception;
    if (interception == null) {
      issuePlainly();
    } else {
      interception.around(describe(Interceptor.Mode.NONBLOCKING), this::issuePlainly);
    }
  }

  private boolean issuePlainly() {
    Comm comm = comm();
    boolean started = false;
    try {
      prepare(comm, false);
      Target aimed = target;
      if (aimed != null && aimed.direct() != null) {
        perform(aimed.direct());
      } else if (aimed != null) {
        Operation operation = open(comm, false);
        comm.engine.startInBackground(operation, this);
        started = true;
        aimed.remote().keep(() -> finish(operation));
      }
      return true;
    } catch (MpiException e) {
      throw raise(e);
    } finally {
      if (!started) {
        close(false);
        clear();
      }
    }
  }

  /** Runs a call on one primitive to its end, and returns the bits that it has fetched. */
  long exchange(long bits) {
    operandWord[0] = bits;
    resultWord[0] = 0;
    data.set(operandWord, 0, 1, datatype.map);
    result.set(resultWord, 0, 1, datatype.map);
    runBlocking();
    return resultWord[0];
  }

  private void finish(Operation operation) {
    comm().engine.await(operation);
    close(true);
    MpiException error = operation.error();
    if (error != null) {
      throw error;
    }
  }

  @Override
  boolean runPlainly(Comm comm) {
    return window().isDirect(rank) && issuePlainly();
  }

  @Override
  Operation open(Comm comm, boolean blocking) {
    Target aimed = target;
    if (aimed != null && aimed.direct() == null) {
      aimed.remote().makeRoom();
      openBuffers(blocking);
      running =
          aimed.remote().call(access, WindowOperators.encode(datatype), data.span, result.span);
      return running;
    }
    if (aimed != null && aimed.direct() != null) {
      perform(aimed.direct());
    }
    return new Batch(List.of());
  }

  private void perform(Exposure direct) {
    openBuffers(true);
    direct.perform(access, memory, data.span, result.span);
    result.close(access.bytes);
    Tracing tracing = window().face.owner.observers.tracing;
    if (tracing != null) {
      tracing.onAccess(window().face, rank, access);
    }
  }

  private void openBuffers(boolean blocking) {
    data.open(false, blocking);
    result.openToOverwrite(blocking);
  }

  /** The request finishes the access, but the next synchronisation must still cover it. */
  @Override
  void onStarted(Comm comm) {
    if (target != null && target.direct() == null) {
      target.remote().keep(() -> {});
    }
  }

  @Override
  void cancel(Comm comm, Operation running, Request request) {
    throw comm.fail(ErrorClass.REQUEST, "cancel", "an access to a window cannot be cancelled");
  }

  @Override
  void close(boolean completed) {
    data.close(0);
    result.close(completed && running != null && running.hasSucceeded() ? access.bytes : 0);
  }

  @Override
  void clear() {
    data.clear();
    result.clear();
  }

  @Override
  boolean needsItsThread() {
    return result.isConfined();
  }

  @Override
  Interceptor.Call describe(Interceptor.Mode mode) {
    return describe(mode, rank, Mpi.UNDEFINED, Math.max(data.bytes(), result.bytes()));
  }
}
