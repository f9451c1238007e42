package dev.cohort.mpi.data;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Native memory that predefined operators update in place. One thread at a time may use it. */
public final class Accumulator {
  /** So much of each operand stays in a first-level cache of 48 KiB. */
  private static final long WARM_BYTES = 21 << 10;

  private final MemorySegment memory;
  private @Nullable Operand view;
  private long lastEnd;

  public Accumulator(MemorySegment memory) {
    this.memory = memory;
  }

  /** Returns whether an operator on elements at an offset is one that this can apply. */
  public static boolean suits(Reducer reducer, long at) {
    return reducer instanceof PrimitiveReducer && (at & (reducer.unit() - 1)) == 0;
  }

  /** Returns {@code a op b}, for the bits of two elements, with integers sign-extended. */
  public static long apply(Reducer reducer, long a, long b) {
    var predefined = (PrimitiveReducer) reducer;
    return Loops.apply(predefined.operator, predefined.type, a, b);
  }

  /** Sets the elements from an offset on to {@code themselves op operand}. */
  public void update(Reducer reducer, long at, Span operand, long bytes) {
    var predefined = (PrimitiveReducer) reducer;
    Primitive type = predefined.type;
    if (bytes < (long) Kernel.MIN_ELEMENTS * type.size) {
      for (int done = 0; done < bytes; done += type.size) {
        long old = Loops.load(type, memory, at + done);
        Loops.store(type, memory, at + done, apply(reducer, old, operand.element(type, done)));
      }
      return;
    }
    // The order of elements is free, so a sweep begins with what the last one has left warm.
    long first = 0;
    if (bytes > WARM_BYTES && lastEnd > at && lastEnd <= at + bytes) {
      first = (lastEnd - at - WARM_BYTES) & -type.size;
      first += first < 0 ? bytes : 0;
    }
    sweep(predefined, at, operand, first, bytes);
    sweep(predefined, at, operand, 0, first);
    lastEnd = at + (first > 0 ? first : bytes);
  }

  private void sweep(PrimitiveReducer reducer, long at, Span operand, long from, long to) {
    Primitive type = reducer.type;
    Kernel kernel = Kernel.of(type, reducer.operator);
    boolean ready = operand.isArrayOf(type, 0);
    Span array = ready ? operand : Workspace.current().array(type);
    long pass = ready ? Operand.REACH : Workspace.PIECE;
    for (long done = from; done < to; done += pass) {
      long piece = Math.min(pass, to - done);
      if (!ready) Span.copy(operand, done, array, 0, piece);
      Operand into = viewAround(at + done);
      kernel.update(
          into,
          (int) (at + done - into.start()),
          array.storage(),
          (int) (array.offsetOf(ready ? done : 0) >> type.shift),
          (int) (piece >> type.shift));
    }
  }

  private Operand viewAround(long at) {
    long start = at & -Operand.REACH;
    if (view == null || view.start() != start) {
      long bytes = Math.min(2L * Operand.REACH, memory.byteSize() - start);
      view = Operand.of(start, memory.asSlice(start, bytes));
    }
    return view;
  }
}
