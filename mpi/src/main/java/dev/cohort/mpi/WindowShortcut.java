package dev.cohort.mpi;

import dev.cohort.mpi.data.Accumulator;
import dev.cohort.mpi.data.PlainArrays;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.window.Epochs;
import dev.cohort.mpi.window.PlainAccess;
import dev.cohort.mpi.window.Target;
import java.lang.invoke.VarHandle;
import java.util.Objects;

/**
 * Tries the commonest accesses the quickest way: consecutive primitives, in allocated memory of
 * this host. It reports no errors; it declines, and the call then takes the way of all others.
 */
final class WindowShortcut {
  static final long DECLINED = Target.UNSUITED;

  private final Rank owner;
  private final Target[] targets;
  private final Epochs epochs;

  WindowShortcut(Rank owner, Target[] targets, Epochs epochs) {
    this.owner = owner;
    this.targets = targets;
    this.epochs = epochs;
  }

  /** Puts or gets. */
  boolean move(
      boolean puts,
      Object base,
      long offset,
      long count,
      TypeMap type,
      int rank,
      long displacement) {
    long bytes = count * type.size();
    long at =
        PlainArrays.isPlainArray(base, type) ? locate(rank, displacement, bytes, type) : DECLINED;
    if (at == DECLINED) {
      return false;
    }
    PlainArrays.moveArray(base, offset, bytes, begin(rank).memory, at, puts);
    return true;
  }

  boolean accumulate(
      Op<?> op, Object base, long offset, long count, TypeMap type, int rank, long displacement) {
    long bytes = count * type.size();
    long at =
        PlainArrays.isPlainArray(base, type) ? locate(rank, displacement, bytes, type) : DECLINED;
    Reducer reducer = at == DECLINED ? null : op.plainReducer(type);
    if (reducer == null || !Accumulator.suits(reducer, at)) {
      return false;
    }
    begin(rank).accumulate(reducer, at, base, offset, bytes);
    return true;
  }

  /** A direct access is complete once it has left this core. */
  boolean flush(int rank) {
    if (!covers(rank) || targets[rank].direct() == null) {
      return false;
    }
    VarHandle.fullFence();
    return true;
  }

  /** Returns the offset of an access that may go ahead, or DECLINED. */
  long locate(int rank, long displacement, long bytes, TypeMap type) {
    return covers(rank) ? targets[rank].plainOffset(displacement, bytes, type.element()) : DECLINED;
  }

  /** Notes an access that has been located, and returns its memory. */
  PlainAccess begin(int rank) {
    epochs.onAccess();
    return Objects.requireNonNull(Objects.requireNonNull(targets[rank].direct()).plain);
  }

  private boolean covers(int rank) {
    return rank >= 0 && rank < targets.length && epochs.covers(rank) && owner.interception == null;
  }
}
