package dev.cohort.mpi.data;

import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Java's primitive types. The ordinals travel between ranks. */
@SuppressWarnings("ImmutableEnumChecker") // Layouts are immutable.
enum Primitive {
  BYTE(ValueLayout.JAVA_BYTE),
  BOOLEAN(ValueLayout.JAVA_BOOLEAN),
  CHAR(ValueLayout.JAVA_CHAR_UNALIGNED),
  SHORT(ValueLayout.JAVA_SHORT_UNALIGNED),
  INT(ValueLayout.JAVA_INT_UNALIGNED),
  LONG(ValueLayout.JAVA_LONG_UNALIGNED),
  FLOAT(ValueLayout.JAVA_FLOAT_UNALIGNED),
  DOUBLE(ValueLayout.JAVA_DOUBLE_UNALIGNED);

  static final int COUNT = values().length;

  /** The packed form. */
  final ValueLayout layout;

  final Class<?> arrayType;
  final int size;

  /** The base-2 logarithm of the size. */
  final int shift;

  Primitive(ValueLayout layout) {
    this.layout = layout.withOrder(ByteOrder.LITTLE_ENDIAN);
    this.arrayType = layout.carrier().arrayType();
    this.size = (int) layout.byteSize();
    this.shift = Integer.numberOfTrailingZeros(size);
  }

  /** Returns the element type of a primitive array, or null for any other object. */
  static @Nullable Primitive ofArray(Object array) {
    if (array instanceof double[]) return DOUBLE;
    if (array instanceof byte[]) return BYTE;
    if (array instanceof int[]) return INT;
    if (array instanceof long[]) return LONG;
    if (array instanceof float[]) return FLOAT;
    if (array instanceof char[]) return CHAR;
    if (array instanceof short[]) return SHORT;
    return array instanceof boolean[] ? BOOLEAN : null;
  }

  static @Nullable Primitive of(Class<?> type) {
    for (Primitive primitive : values()) {
      if (primitive.layout.carrier() == type) return primitive;
    }
    return null;
  }

  int code() {
    return ordinal();
  }

  static Primitive withCode(int code) {
    return values()[code];
  }

  boolean isFloating() {
    return this == DOUBLE || this == FLOAT;
  }

  boolean isIntegral() {
    return !isFloating() && this != BOOLEAN;
  }

  /** Turns packed bits into a word as {@link Loops} has them: sign-extended, except for chars. */
  long extend(long bits) {
    int spare = Long.SIZE - Byte.SIZE * size;
    return this == CHAR ? bits : bits << spare >> spare;
  }

  /** Returns the number that a float's or a double's bits stand for. */
  double real(long bits) {
    return this == DOUBLE ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
  }

  Object newArray(int length) {
    return Array.newInstance(layout.carrier(), length);
  }

  @Override
  public String toString() {
    return layout.carrier().getName();
  }
}
