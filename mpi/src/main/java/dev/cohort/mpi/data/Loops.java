package dev.cohort.mpi.data;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.cohort.mpi.os.Vendor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Objects;

/**
 * The {@link Template} of every {@link Kernel}. Each value is handled as a word: a long that holds
 * an integer's value or a floating-point number's bits. The JIT removes the conversions.
 *
 * <p>Code that handles a few elements calls the static methods of the template itself, so every
 * path computes alike. They must stay in this class for each copy to have its own profile of them,
 * and they compare enums one by one because a switch would not fold.
 */
final class Loops extends Kernel {
  private static final Primitive TYPE =
      Objects.requireNonNullElse(
          Template.constant(MethodHandles.lookup(), 0, Primitive.class), Primitive.BYTE);
  private static final Operator OPERATOR =
      Objects.requireNonNullElse(
          Template.constant(MethodHandles.lookup(), 1, Operator.class), Operator.SUM);
  private static final int SHIFT = TYPE.shift;
  private static final int PAGE = 4096;
  private static final int FETCHED_AHEAD = 8;

  /** Elements that lie multiples of this apart share eight sets of the nearest cache, or fewer. */
  private static final int CROWDING_STRIDE = 512;

  private static final int BURST = 16;

  private static final ValueLayout.OfShort SHORT =
      ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfChar CHAR =
      ValueLayout.JAVA_CHAR_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfInt INT =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfLong LONG =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN);

  @SuppressWarnings("UnusedVariable") // The JIT drops a load whose value goes nowhere.
  private static long fetched;

  @Override
  void gather(
      Object storage, long offset, long stride, int count, MemorySegment to, long at, long step) {
    if (storage instanceof MemorySegment from) {
      copy(from, offset, stride, count, to, at, step);
      return;
    }
    int index = (int) (offset >> SHIFT);
    int skip = (int) (stride >> SHIFT);
    if (step == TYPE.size) { // A constant step lets the JIT check the segment once.
      for (int i = 0; i < count; i++, index += skip)
        store(TYPE, to, at + ((long) i << SHIFT), get(storage, index));
    } else {
      for (int i = 0; i < count; i++, index += skip)
        store(TYPE, to, at + i * step, get(storage, index));
    }
  }

  @Override
  void scatter(
      Object storage, long offset, long stride, int count, MemorySegment from, long at, long step) {
    if (storage instanceof MemorySegment to) {
      copy(from, at, step, count, to, offset, stride);
      return;
    }
    int index = (int) (offset >> SHIFT);
    int skip = (int) (stride >> SHIFT);
    if (Vendor.IS_AMD && stride % CROWDING_STRIDE == 0) {
      scatterInBursts(storage, index, skip, count, from, at, step);
    } else if (stride % PAGE == 0) {
      scatterAcrossPages(storage, index, skip, count, from, at, step);
    } else if (step == TYPE.size) {
      for (int i = 0; i < count; i++, index += skip)
        set(storage, index, load(TYPE, from, at + ((long) i << SHIFT)));
    } else {
      for (int i = 0; i < count; i++, index += skip)
        set(storage, index, load(TYPE, from, at + i * step));
    }
  }

  /**
   * Elements that are whole pages apart crowd into a few sets of each cache, and so miss it. Loads
   * overlap their misses better than stores do.
   */
  private static void scatterAcrossPages(
      Object array, int index, int skip, int count, MemorySegment from, long at, long step) {
    long ahead = 0;
    for (int i = 0; i < count; i++, index += skip) {
      if (i + FETCHED_AHEAD < count) ahead += get(array, index + FETCHED_AHEAD * skip);
      set(array, index, load(TYPE, from, at + i * step));
    }
    fetched = ahead;
  }

  /**
   * AMD's processors fetch the lines of many pending stores at once. In a crowded set those evict
   * each other before they are written, unless a fence keeps their number down.
   */
  private static void scatterInBursts(
      Object array, int index, int skip, int count, MemorySegment from, long at, long step) {
    for (int i = 0; i < count; i++, index += skip) {
      set(array, index, load(TYPE, from, at + i * step));
      if (i % BURST == BURST - 1) VarHandle.fullFence();
    }
  }

  private static void copy(
      MemorySegment from,
      long offset,
      long stride,
      int count,
      MemorySegment to,
      long at,
      long step) {
    for (int i = 0; i < count; i++) {
      store(TYPE, to, at + i * step, load(TYPE, from, offset + i * stride));
    }
  }

  @Override
  void combine(Object left, Object into, int index, int count, Operand right, int at) {
    // The masks change nothing, but C2 vectorises only if it sees that no offset overflows.
    int first = (at & (Operand.REACH - 1)) >> SHIFT;
    int length = count & ((2 * Operand.REACH - 1) >> SHIFT);
    DoubleBuffer doubles = right.doubles();
    FloatBuffer floats = right.floats();
    MemorySegment bytes = right.bytes();
    for (int i = 0; i < length; i++) {
      long theirs = read(doubles, floats, first + i, bytes, at + ((long) i << SHIFT));
      set(into, index + i, apply(OPERATOR, TYPE, get(left, index + i), theirs));
    }
  }

  @Override
  void update(Operand into, int at, Object right, int index, int count) {
    int first = (at & (Operand.REACH - 1)) >> SHIFT;
    int length = count & ((2 * Operand.REACH - 1) >> SHIFT);
    DoubleBuffer doubles = into.doubles();
    FloatBuffer floats = into.floats();
    MemorySegment bytes = into.bytes();
    for (int i = 0; i < length; i++) {
      long old = read(doubles, floats, first + i, bytes, at + ((long) i << SHIFT));
      long word = apply(OPERATOR, TYPE, old, get(right, index + i));
      if (TYPE == Primitive.DOUBLE) doubles.put(first + i, Double.longBitsToDouble(word));
      else if (TYPE == Primitive.FLOAT) floats.put(first + i, Float.intBitsToFloat((int) word));
      else store(TYPE, bytes, at + ((long) i << SHIFT), word);
    }
  }

  private static long read(
      DoubleBuffer doubles, FloatBuffer floats, int index, MemorySegment bytes, long at) {
    if (TYPE == Primitive.DOUBLE) return Double.doubleToRawLongBits(doubles.get(index));
    if (TYPE == Primitive.FLOAT) return Float.floatToRawIntBits(floats.get(index));
    return load(TYPE, bytes, at);
  }

  static long get(Object array, int index) {
    if (array instanceof double[] a) return Double.doubleToRawLongBits(a[index]);
    if (array instanceof int[] a) return a[index];
    if (array instanceof long[] a) return a[index];
    if (array instanceof float[] a) return Float.floatToRawIntBits(a[index]);
    if (array instanceof byte[] a) return a[index];
    if (array instanceof char[] a) return a[index];
    if (array instanceof short[] a) return a[index];
    return ((boolean[]) array)[index] ? 1 : 0;
  }

  static void set(Object array, int index, long word) {
    if (array instanceof double[] a) a[index] = Double.longBitsToDouble(word);
    else if (array instanceof int[] a) a[index] = (int) word;
    else if (array instanceof long[] a) a[index] = word;
    else if (array instanceof float[] a) a[index] = Float.intBitsToFloat((int) word);
    else if (array instanceof byte[] a) a[index] = (byte) word;
    else if (array instanceof char[] a) a[index] = (char) word;
    else if (array instanceof short[] a) a[index] = (short) word;
    else ((boolean[]) array)[index] = (byte) word != 0;
  }

  static long load(Primitive type, MemorySegment from, long at) {
    if (type == Primitive.DOUBLE || type == Primitive.LONG) return from.get(LONG, at);
    if (type == Primitive.INT || type == Primitive.FLOAT) return from.get(INT, at);
    if (type == Primitive.SHORT) return from.get(SHORT, at);
    if (type == Primitive.CHAR) return from.get(CHAR, at);
    return from.get(ValueLayout.JAVA_BYTE, at);
  }

  static void store(Primitive type, MemorySegment to, long at, long word) {
    if (type == Primitive.DOUBLE || type == Primitive.LONG) to.set(LONG, at, word);
    else if (type == Primitive.INT || type == Primitive.FLOAT) to.set(INT, at, (int) word);
    else if (type == Primitive.SHORT || type == Primitive.CHAR) to.set(SHORT, at, (short) word);
    else to.set(ValueLayout.JAVA_BYTE, at, (byte) word);
  }

  static long apply(Operator operator, Primitive type, long a, long b) {
    if (type == Primitive.DOUBLE) {
      return Double.doubleToRawLongBits(
          onDoubles(operator, Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
    }
    if (type == Primitive.FLOAT) {
      return Float.floatToRawIntBits(
          onFloats(operator, Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b)));
    }
    return type == Primitive.LONG ? onLongs(operator, a, b) : onInts(operator, (int) a, (int) b);
  }

  private static double onDoubles(Operator operator, double a, double b) {
    if (operator == Operator.SUM) return a + b;
    if (operator == Operator.PRODUCT) return a * b;
    return operator == Operator.MIN ? Math.min(a, b) : Math.max(a, b);
  }

  private static float onFloats(Operator operator, float a, float b) {
    if (operator == Operator.SUM) return a + b;
    if (operator == Operator.PRODUCT) return a * b;
    return operator == Operator.MIN ? Math.min(a, b) : Math.max(a, b);
  }

  private static long onLongs(Operator operator, long a, long b) {
    if (operator == Operator.SUM) return a + b;
    if (operator == Operator.PRODUCT) return a * b;
    if (operator == Operator.MIN) return Math.min(a, b);
    if (operator == Operator.MAX) return Math.max(a, b);
    if (operator == Operator.BITWISE_AND) return a & b;
    if (operator == Operator.BITWISE_OR) return a | b;
    if (operator == Operator.BITWISE_XOR) return a ^ b;
    return onTruths(operator, (a | -a) >>> 63, (b | -b) >>> 63);
  }

  private static int onInts(Operator operator, int a, int b) {
    if (operator == Operator.SUM) return a + b;
    if (operator == Operator.PRODUCT) return a * b;
    if (operator == Operator.MIN) return Math.min(a, b);
    if (operator == Operator.MAX) return Math.max(a, b);
    if (operator == Operator.BITWISE_AND) return a & b;
    if (operator == Operator.BITWISE_OR) return a | b;
    if (operator == Operator.BITWISE_XOR) return a ^ b;
    return (int) onTruths(operator, (a | -a) >>> 31, (b | -b) >>> 31);
  }

  /** Takes and gives 0 or 1, without branching on the data. */
  private static long onTruths(Operator operator, long a, long b) {
    if (operator == Operator.LOGICAL_AND) return a & b;
    return operator == Operator.LOGICAL_OR ? a | b : a ^ b;
  }
}
