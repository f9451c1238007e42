package dev.cohort.mpi.data;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The inner loops for one primitive type and operator, made from {@link Loops} on first use. */
abstract class Kernel {
  /** Below this many elements, a plain loop beats the call to a kernel. */
  static final int MIN_ELEMENTS = 8;

  // Races are benign: kernels have no state, and any copy will do.
  private static final @Nullable Kernel[] MADE = new Kernel[Primitive.COUNT * Operator.COUNT];

  static Kernel of(Primitive type, Operator operator) {
    int index = type.code() * Operator.COUNT + operator.id();
    Kernel kernel = MADE[index];
    if (kernel == null) {
      kernel = Template.specialise(Loops.class, Kernel.class, List.of(type, operator));
      MADE[index] = kernel;
    }
    return kernel;
  }

  /** Returns a kernel for copying, where the operator plays no part. */
  static Kernel of(Primitive type) {
    return of(type, Operator.SUM);
  }

  /** Copies evenly spaced elements from an array or segment. Offsets and strides are in bytes. */
  abstract void gather(
      Object storage, long offset, long stride, int count, MemorySegment to, long at, long step);

  /** The reverse of {@link #gather}. */
  abstract void scatter(
      Object storage, long offset, long stride, int count, MemorySegment from, long at, long step);

  /**
   * Sets {@code into[i]} to {@code left[i] op right}, where {@code right} is read from byte {@code
   * at} on. The arrays share one index, since C2 would not vectorise the loop otherwise.
   */
  abstract void combine(Object left, Object into, int index, int count, Operand right, int at);

  /** Sets the elements of {@code into}, from byte {@code at} on, to {@code themselves op right}. */
  abstract void update(Operand into, int at, Object right, int index, int count);
}
