package dev.cohort.mpi;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.window.Access.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The accesses to a window. On a {@link Window} they are complete, and their buffers free, once a
 * synchronisation has said so. On {@link Window#async} they return a request, which completes when
 * the buffers are free and any result has come.
 *
 * <p>An access names its target's rank, and a displacement in that rank's unit. The data there is
 * {@code count} instances of a datatype, or else is laid out just as in the caller's buffer.
 *
 * <p>All but put and get are atomic, and those of one origin take effect in order.
 *
 * @param <R> what a call returns: nothing, or a request
 */
public abstract sealed class WindowOperations<R extends @Nullable Object>
    permits WindowAtomics, Window.Async {
  WindowOperations() {}

  abstract Window window();

  /** Returns a transfer that no other call is using. */
  abstract Accessing accessing(int rank);

  abstract R run(Accessing accessing);

  /** Returns the result of a call that is complete already. */
  abstract R done();

  /** Copies data into a rank's window: {@code MPI_Put}, {@code MPI_Rput}. */
  public final R put(Buf<?> data, int rank, long displacement) {
    require("put", data);
    return move(true, data, rank, displacement)
        ? done()
        : put(data, rank, displacement, data.count, data.datatype());
  }

  /** The same, with another layout at the target. */
  public final R put(Buf<?> data, int rank, long displacement, long count, Datatype<?> datatype) {
    Accessing call = aim("put", rank, displacement, count, datatype).as(Kind.PUT, false);
    call.data.set(data);
    return run(call);
  }

  /** Copies data out of a rank's window: {@code MPI_Get}, {@code MPI_Rget}. */
  public final R get(Buf<?> into, int rank, long displacement) {
    require("get", into);
    return move(false, into, rank, displacement)
        ? done()
        : get(into, rank, displacement, into.count, into.datatype());
  }

  private boolean move(boolean puts, Buf<?> buf, int rank, long displacement) {
    return window()
        .shortcut
        .move(puts, buf.base, buf.offset, buf.count, buf.type, rank, displacement);
  }

  /** The same, with another layout at the target. */
  public final R get(Buf<?> into, int rank, long displacement, long count, Datatype<?> datatype) {
    Accessing call = aim("get", rank, displacement, count, datatype).as(Kind.GET, true);
    call.result.set(into);
    return run(call);
  }

  /**
   * Sets each element at the target to {@code element op data}: {@code MPI_Accumulate}, {@code
   * MPI_Raccumulate}.
   *
   * @param op a predefined operator, {@link Op#REPLACE}, or one that was {@link Window#register
   *     registered}
   */
  public final <A> R accumulate(Buf<A> data, Op<? super A> op, int rank, long displacement) {
    require("accumulate", data);
    requireOperator("accumulate", op);
    return window()
            .shortcut
            .accumulate(op, data.base, data.offset, data.count, data.type, rank, displacement)
        ? done()
        : accumulate(data, op, rank, displacement, data.count, data.datatype());
  }

  /** The same, with another layout at the target. */
  public final <A> R accumulate(
      Buf<A> data,
      Op<? super A> op,
      int rank,
      long displacement,
      long count,
      Datatype<?> datatype) {
    requireOperator("accumulate", op);
    if (op == Op.NO_OP) {
      throw window().face.fail(ErrorClass.OP, "accumulate", "NO_OP is for calls that fetch");
    }
    Accessing call = aim("accumulate", rank, displacement, count, datatype).as(op, false);
    call.data.set(data);
    return run(call);
  }

  /**
   * Accumulates, and fetches what was there before: {@code MPI_Get_accumulate}, {@code
   * MPI_Rget_accumulate}, {@code MPI_Fetch_and_op}. The target is laid out as the result is.
   *
   * @param data may be null with {@link Op#NO_OP}, which only reads
   */
  public final <A> R getAccumulate(
      @Nullable Buf<A> data, Buf<A> result, Op<? super A> op, int rank, long displacement) {
    require("getAccumulate", result);
    return getAccumulate(data, result, op, rank, displacement, result.count, result.datatype());
  }

  /** The same, with another layout at the target. */
  public final <A> R getAccumulate(
      @Nullable Buf<A> data,
      Buf<A> result,
      Op<? super A> op,
      int rank,
      long displacement,
      long count,
      Datatype<?> datatype) {
    requireOperator("getAccumulate", op);
    Accessing call = aim("getAccumulate", rank, displacement, count, datatype).as(op, true);
    call.data.set(data);
    call.result.set(result);
    return run(call);
  }

  /**
   * Replaces one primitive by a value if it has the expected bits, and fetches what was there
   * before: {@code MPI_Compare_and_swap}.
   */
  public final <A> R compareAndSwap(
      Buf<A> expected, Buf<A> value, Buf<A> result, int rank, long displacement) {
    require("compareAndSwap", expected);
    require("compareAndSwap", value);
    long bits = bitsOf(expected, value);
    Accessing call = aim("compareAndSwap", rank, displacement, value.count, value.datatype());
    call.as(Kind.SWAP, true).access.expected = bits;
    call.data.set(value);
    call.result.set(result);
    return run(call);
  }

  private void require(String call, @Nullable Buf<?> buf) {
    if (buf == null) {
      throw window().face.fail(ErrorClass.BUFFER, call, "a buffer is null");
    }
  }

  final void requireOperator(String call, @Nullable Op<?> op) {
    if (op == null) {
      throw window().face.fail(ErrorClass.OP, call, "the operator is null");
    }
  }

  private long bitsOf(Buf<?> expected, Buf<?> value) {
    var span = new Span();
    try {
      if (value.type.elementsIn(value.packedSize()) != 1
          || expected.packedSize() != value.packedSize()) {
        throw new MpiException(
            ErrorClass.COUNT, "it takes one primitive, not " + expected + " and " + value);
      }
      span.open(expected.base, expected.offset, expected.count, expected.type, false, true);
      return span.packWord(0, (int) span.bytes());
    } catch (MpiException e) {
      throw window().face.raise("compareAndSwap", e);
    } finally {
      span.close(0);
    }
  }

  final Accessing aim(String call, int rank, long displacement, long count, Datatype<?> datatype) {
    return accessing(rank).set(window(), call, rank, displacement, count, datatype);
  }
}
