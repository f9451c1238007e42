package dev.cohort.mpi.window;

import dev.cohort.mpi.data.Accumulator;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.window.Access.Kind;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One rank's part of a window, as a rank that can reach the memory sees it. */
public final class Exposure {
  /** The shared space that a rank's locks need. */
  public static final int GUARD_BYTES = Guards.BYTES;

  final Guards guards;

  /** The memory, if it is in the shared heap; otherwise it is the user's regions. */
  public final @Nullable PlainAccess plain;

  private final @Nullable Regions regions;

  public Exposure(MemorySegment guards, MemorySegment allocated) {
    this.guards = new Guards(guards);
    plain = new PlainAccess(allocated, this.guards);
    regions = null;
  }

  public Exposure(Regions regions) {
    guards = new Guards(Arena.ofAuto().allocate(Guards.BYTES, Long.BYTES));
    plain = null;
    this.regions = regions;
  }

  /**
   * Does an access.
   *
   * @param target a closed span, to work with
   */
  public void perform(Access access, Span target, Span operand, Span result) {
    if (access.kind == Kind.PUT || access.kind == Kind.GET) {
      apply(access, target, operand, result);
      return;
    }
    guards.beginAtomic();
    try {
      apply(access, target, operand, result);
    } finally {
      guards.endAtomic();
    }
  }

  private void apply(Access access, Span target, Span operand, Span result) {
    long bytes = access.bytes;
    long written = 0;
    open(target, access);
    try {
      if (access.fetches) {
        Span.copy(target, 0, result, 0, bytes);
      }
      Kind kind = access.kind;
      if (kind == Kind.COMBINE) {
        combine(access, target, operand);
        written = bytes;
      } else if (kind == Kind.SWAP
          ? target.packWord(0, (int) bytes) == access.expected
          : kind.writes()) {
        Span.copy(operand, 0, target, 0, bytes);
        written = bytes;
      }
    } finally {
      target.close(written);
    }
  }

  private void combine(Access access, Span target, Span operand) {
    Reducer reducer = Objects.requireNonNull(access.reducer);
    if (plain != null && access.type.isPlain() && Accumulator.suits(reducer, access.offset)) {
      plain.accumulator.update(reducer, access.offset, operand, access.bytes);
    } else {
      reducer.combine(target, 0, operand, 0, target, 0, access.bytes);
    }
  }

  /** Throws unless an access lies in the memory. A server asks before it makes room for one. */
  void requireWithin(Access access) {
    if (plain != null) {
      access.requireWithin(0, plain.memory.byteSize());
    } else {
      Objects.requireNonNull(regions).find(access);
    }
  }

  void open(Span target, Access access) {
    if (plain != null) {
      target.openInPlace(plain.memory, access.offset, access.count, access.type, false);
    } else {
      Objects.requireNonNull(regions).open(target, access);
    }
  }
}
