package dev.cohort.mpi.data;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A thread's small buffers, for data that must change its form on the way through a loop. */
final class Workspace {
  /** The size of each buffer: several fit in the first-level cache. */
  static final int PIECE = 4096;

  private static final ThreadLocal<@Nullable Workspace> CURRENT = new ThreadLocal<>();

  /** For {@link Span#copy}. */
  final MemorySegment transit;

  /** For a kernel's right operand. */
  final Operand operand;

  /** For the arrays that a user's operator works on. */
  final Span operands = new Span();

  private final @Nullable Span[] arrays = new Span[Primitive.COUNT];

  private Workspace() {
    MemorySegment both = Memory.allocate(2L * PIECE);
    transit = both.asSlice(0, PIECE);
    operand = Operand.of(0, both.asSlice(PIECE));
  }

  static Workspace current() {
    Workspace workspace = CURRENT.get();
    if (workspace == null) {
      workspace = new Workspace();
      CURRENT.set(workspace);
    }
    return workspace;
  }

  /** Returns a span over an array, for a kernel's result. */
  Span array(Primitive type) {
    Span span = arrays[type.code()];
    if (span == null) {
      span = Span.over(type.newArray(PIECE / type.size), PIECE);
      arrays[type.code()] = span;
    }
    return span;
  }
}
