package dev.cohort.mpi;

import dev.cohort.mpi.window.Access.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The atomic accesses to one number in a {@link Window}. Each is complete when it returns, and
 * returns what was there before, or 0 from {@link Mpi#PROC_NULL}.
 */
public abstract sealed class WindowAtomics extends WindowOperations<@Nullable Void> permits Window {
  WindowAtomics() {}

  /** Sets a long at the target to {@code itself op value}: {@code MPI_Fetch_and_op}. */
  public final long fetchAndOp(long value, Op.Predefined op, int rank, long displacement) {
    return aim("fetchAndOp", rank, displacement, 1, Datatype.LONG).as(op, true).exchange(value);
  }

  /** The same for an int. */
  public final int fetchAndOp(int value, Op.Predefined op, int rank, long displacement) {
    Accessing call = aim("fetchAndOp", rank, displacement, 1, Datatype.INT).as(op, true);
    return (int) call.exchange(value);
  }

  /** The same for a double. */
  public final double fetchAndOp(double value, Op.Predefined op, int rank, long displacement) {
    Accessing call = aim("fetchAndOp", rank, displacement, 1, Datatype.DOUBLE).as(op, true);
    return Double.longBitsToDouble(call.exchange(Double.doubleToRawLongBits(value)));
  }

  /** Replaces a long at the target if it is as expected: {@code MPI_Compare_and_swap}. */
  public final long compareAndSwap(long expected, long value, int rank, long displacement) {
    return swap(Datatype.LONG, expected, value, rank, displacement);
  }

  /** The same for an int. */
  public final int compareAndSwap(int expected, int value, int rank, long displacement) {
    return (int) swap(Datatype.INT, Integer.toUnsignedLong(expected), value, rank, displacement);
  }

  private long swap(Datatype<?> type, long expected, long value, int rank, long displacement) {
    Accessing call = aim("compareAndSwap", rank, displacement, 1, type).as(Kind.SWAP, true);
    call.access.expected = expected;
    return call.exchange(value);
  }
}
