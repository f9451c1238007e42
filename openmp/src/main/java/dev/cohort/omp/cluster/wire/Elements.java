package dev.cohort.omp.cluster.wire;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The primitive types, and how their values become bytes and back, bit for bit. */
public enum Elements {
  BOOLEAN(ValueLayout.JAVA_BOOLEAN),
  BYTE(ValueLayout.JAVA_BYTE),
  CHAR(ValueLayout.JAVA_CHAR_UNALIGNED),
  SHORT(ValueLayout.JAVA_SHORT_UNALIGNED),
  INT(ValueLayout.JAVA_INT_UNALIGNED),
  LONG(ValueLayout.JAVA_LONG_UNALIGNED),
  FLOAT(ValueLayout.JAVA_FLOAT_UNALIGNED),
  DOUBLE(ValueLayout.JAVA_DOUBLE_UNALIGNED);

  private static final Elements[] ALL = values();

  @SuppressWarnings("ImmutableEnumChecker") // Layouts are immutable.
  private final ValueLayout layout;

  /** The bytes of one element. */
  public final int width;

  Elements(ValueLayout layout) {
    this.layout = layout.withOrder(ByteOrder.LITTLE_ENDIAN);
    width = (int) layout.byteSize();
  }

  /** Returns the constant for a primitive type. */
  public static Elements of(Class<?> primitive) {
    for (Elements each : ALL) {
      if (each.layout.carrier() == primitive) {
        return each;
      }
    }
    throw new IllegalArgumentException(primitive + " is not primitive");
  }

  /** Returns the constant for the elements of a primitive array. */
  public static Elements in(Object array) {
    return of(array.getClass().getComponentType());
  }

  /** Copies elements of an array to bytes. */
  public void copyOut(Object array, int from, int count, byte[] bytes, int offset) {
    if (array instanceof boolean[] flags) {
      for (int i = 0; i < count; i++) {
        bytes[offset + i] = (byte) (flags[from + i] ? 1 : 0);
      }
    } else {
      MemorySegment.copy(array, from, MemorySegment.ofArray(bytes), layout, offset, count);
    }
  }

  /** Copies bytes to elements of an array. */
  public void copyIn(byte[] bytes, int offset, Object array, int from, int count) {
    if (array instanceof boolean[] flags) {
      for (int i = 0; i < count; i++) {
        flags[from + i] = bytes[offset + i] != 0;
      }
    } else {
      MemorySegment.copy(MemorySegment.ofArray(bytes), layout, offset, array, from, count);
    }
  }

  /** Returns the bits of one element of an array. */
  public static long bitsAt(Object array, int index) {
    return switch (array) {
      case double[] a -> Double.doubleToRawLongBits(a[index]);
      case int[] a -> a[index];
      case long[] a -> a[index];
      case float[] a -> Float.floatToRawIntBits(a[index]);
      case boolean[] a -> a[index] ? 1 : 0;
      case byte[] a -> a[index];
      case char[] a -> a[index];
      default -> ((short[]) array)[index];
    };
  }

  /** Puts the bits of one element into the bytes that {@link #copyOut} made. */
  public void patch(byte[] bytes, int index, long bits) {
    for (int i = 0; i < width; i++) {
      bytes[index * width + i] = (byte) (bits >> (8 * i));
    }
  }

  /** Returns the bits of a boxed primitive. */
  public static long bitsOf(Object box) {
    return switch (box) {
      case Double value -> Double.doubleToRawLongBits(value);
      case Float value -> Float.floatToRawIntBits(value);
      case Boolean value -> value ? 1 : 0;
      case Character value -> value;
      default -> ((Number) box).longValue();
    };
  }

  /** Returns the boxed value that has these bits. */
  public Object box(long bits) {
    return switch (this) {
      case BOOLEAN -> bits != 0;
      case BYTE -> (byte) bits;
      case CHAR -> (char) bits;
      case SHORT -> (short) bits;
      case INT -> (int) bits;
      case LONG -> bits;
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
    };
  }
}
