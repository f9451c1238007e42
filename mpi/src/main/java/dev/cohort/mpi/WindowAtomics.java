package dev.cohort.mpi;

import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.window.Access.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The atomic accesses to one number in a {@link Window}. Each is complete when it returns, and
 * returns what was there before, or 0 from {@link Mpi#PROC_NULL}.
 */
public abstract sealed class WindowAtomics extends WindowOperations<@Nullable Void>
    permits WindowEpochs {
  WindowAtomics() {}

  /** Sets a long at the target to {@code itself op value}: {@code MPI_Fetch_and_op}. */
  public final long fetchAndOp(long value, Op.Predefined op, int rank, long displacement) {
    requireOperator("fetchAndOp", op);
    return exchange(Datatype.LONG, op, 0, value, rank, displacement);
  }

  /** The same for an int. */
  public final int fetchAndOp(int value, Op.Predefined op, int rank, long displacement) {
    requireOperator("fetchAndOp", op);
    return (int) exchange(Datatype.INT, op, 0, value, rank, displacement);
  }

  /** The same for a double. */
  public final double fetchAndOp(double value, Op.Predefined op, int rank, long displacement) {
    requireOperator("fetchAndOp", op);
    long bits = Double.doubleToRawLongBits(value);
    return Double.longBitsToDouble(exchange(Datatype.DOUBLE, op, 0, bits, rank, displacement));
  }

  /** Replaces a long at the target if it is as expected: {@code MPI_Compare_and_swap}. */
  public final long compareAndSwap(long expected, long value, int rank, long displacement) {
    return exchange(Datatype.LONG, null, expected, value, rank, displacement);
  }

  /** The same for an int. */
  public final int compareAndSwap(int expected, int value, int rank, long displacement) {
    return (int) exchange(Datatype.INT, null, expected, value, rank, displacement);
  }

  /** Works on an element's bits. With no operator, it compares and swaps. */
  private long exchange(
      Datatype<?> datatype,
      Op.@Nullable Predefined op,
      long expected,
      long value,
      int rank,
      long displacement) {
    TypeMap type = datatype.map;
    boolean wide = type.size() == Long.BYTES;
    Kind kind = op == null ? Kind.SWAP : Accessing.kindOf(op);
    Reducer reducer = op == null ? null : op.plainReducer(type);
    WindowShortcut shortcut = window().shortcut;
    long at = shortcut.locate(rank, displacement, type.size(), type);
    if (at != WindowShortcut.DECLINED && (reducer != null || kind != Kind.COMBINE)) {
      return shortcut.begin(rank).exchange(kind, reducer, at, wide, value, expected);
    }
    Accessing call =
        op == null
            ? aim("compareAndSwap", rank, displacement, 1, datatype).as(kind, true)
            : aim("fetchAndOp", rank, displacement, 1, datatype).as(op, true);
    call.access.expected = wide ? expected : Integer.toUnsignedLong((int) expected);
    return call.exchange(value);
  }
}
