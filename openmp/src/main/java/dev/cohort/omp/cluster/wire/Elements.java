package dev.cohort.omp.cluster.wire;

import dev.cohort.mpi.Buf;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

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

  /** Returns the constant for a boxed primitive, or null for any other object. */
  public static @Nullable Elements ofBox(Object value) {
    return switch (value) {
      case Long _ -> LONG;
      case Double _ -> DOUBLE;
      case Integer _ -> INT;
      case Float _ -> FLOAT;
      case Boolean _ -> BOOLEAN;
      case Character _ -> CHAR;
      case Short _ -> SHORT;
      case Byte _ -> BYTE;
      default -> null;
    };
  }

  /** Returns an array of so many zeros. */
  public Object newArray(int length) {
    return Array.newInstance(layout.carrier(), length);
  }

  /** Returns a range of an array, for MPI. */
  public Buf<?> slice(Object array, int from, int count) {
    Buf<?> whole =
        switch (this) {
          case BOOLEAN -> Buf.of((boolean[]) array);
          case BYTE -> Buf.of((byte[]) array);
          case CHAR -> Buf.of((char[]) array);
          case SHORT -> Buf.of((short[]) array);
          case INT -> Buf.of((int[]) array);
          case LONG -> Buf.of((long[]) array);
          case FLOAT -> Buf.of((float[]) array);
          case DOUBLE -> Buf.of((double[]) array);
        };
    return whole.slice(from, count);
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
  public long bitsAt(Object array, int index) {
    return switch (this) {
      case BOOLEAN -> ((boolean[]) array)[index] ? 1 : 0;
      case BYTE -> ((byte[]) array)[index];
      case CHAR -> ((char[]) array)[index];
      case SHORT -> ((short[]) array)[index];
      case INT -> ((int[]) array)[index];
      case LONG -> ((long[]) array)[index];
      case FLOAT -> Float.floatToRawIntBits(((float[]) array)[index]);
      case DOUBLE -> Double.doubleToRawLongBits(((double[]) array)[index]);
    };
  }

  /** Gives one element of an array these bits. */
  public void store(Object array, int index, long bits) {
    switch (this) {
      case BOOLEAN -> ((boolean[]) array)[index] = bits != 0;
      case BYTE -> ((byte[]) array)[index] = (byte) bits;
      case CHAR -> ((char[]) array)[index] = (char) bits;
      case SHORT -> ((short[]) array)[index] = (short) bits;
      case INT -> ((int[]) array)[index] = (int) bits;
      case LONG -> ((long[]) array)[index] = bits;
      case FLOAT -> ((float[]) array)[index] = Float.intBitsToFloat((int) bits);
      case DOUBLE -> ((double[]) array)[index] = Double.longBitsToDouble(bits);
    }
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
