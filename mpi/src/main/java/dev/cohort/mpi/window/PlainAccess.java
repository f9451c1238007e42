package dev.cohort.mpi.window;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.cohort.mpi.data.Accumulator;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.window.Access.Kind;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The accesses of consecutive primitives to allocated memory, which need nothing set up. */
public final class PlainAccess {
  public final MemorySegment memory;

  private final Guards guards;

  // The guard for atomic accesses covers these two.
  final Accumulator accumulator;
  private final Span array = new Span();

  PlainAccess(MemorySegment memory, Guards guards) {
    this.memory = memory;
    this.guards = guards;
    accumulator = new Accumulator(memory);
  }

  /** Combines a range of an array into memory, with an operator that suits the accumulator. */
  public void accumulate(Reducer reducer, long at, Object from, long offset, long bytes) {
    guards.beginAtomic();
    try {
      array.wrap(from, offset, bytes);
      accumulator.update(reducer, at, array, bytes);
    } finally {
      array.close(0);
      guards.endAtomic();
    }
  }

  /** Does an atomic access to the bits of an element of 4 or 8 bytes, and returns the old ones. */
  public long exchange(
      Kind kind, @Nullable Reducer reducer, long at, boolean wide, long value, long expected) {
    guards.beginAtomic();
    try {
      long old = wide ? memory.get(JAVA_LONG_UNALIGNED, at) : memory.get(JAVA_INT_UNALIGNED, at);
      if (kind == Kind.COMBINE) {
        value = Accumulator.apply(Objects.requireNonNull(reducer), old, value);
      } else if (kind == Kind.READ || (kind == Kind.SWAP && old != expected)) {
        return old;
      }
      if (wide) {
        memory.set(JAVA_LONG_UNALIGNED, at, value);
      } else {
        memory.set(JAVA_INT_UNALIGNED, at, (int) value);
      }
      return old;
    } finally {
      guards.endAtomic();
    }
  }
}
