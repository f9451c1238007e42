package dev.cohort.omp.cluster.wire;

import dev.cohort.mpi.Buf;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A message, or a part of one, that is being written. {@link In} reads it. */
public final class Out {
  static final VarHandle CHAR = view(char[].class);
  static final VarHandle INT = view(int[].class);
  static final VarHandle LONG = view(long[].class);

  private static final int LONGEST = Integer.MAX_VALUE - 16;
  private static final byte[] NOTHING = {};

  private byte[] bytes = NOTHING;
  private int size;

  /** Starts an empty message. */
  public Out() {}

  public Out putByte(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
    return this;
  }

  public Out putBoolean(boolean value) {
    return putByte(value ? 1 : 0);
  }

  public Out putChar(int value) {
    int at = extend(2);
    CHAR.set(bytes, at, (char) value);
    return this;
  }

  public Out putInt(int value) {
    int at = extend(4);
    INT.set(bytes, at, value);
    return this;
  }

  public Out putLong(long value) {
    int at = extend(8);
    LONG.set(bytes, at, value);
    return this;
  }

  public Out putEnum(Enum<?> value) {
    @SuppressWarnings("EnumOrdinal") // All nodes run the same code.
    int ordinal = value.ordinal();
    return putByte(ordinal);
  }

  /** Adds a string's chars, since an encoding would lose those that are not valid text. */
  public Out putString(String text) {
    putInt(text.length());
    for (int i = 0; i < text.length(); i++) {
      putChar(text.charAt(i));
    }
    return this;
  }

  /** Adds bytes, after their count. */
  public Out putBytes(byte[] some) {
    return putBytes(some, 0, some.length);
  }

  /** Adds a range of bytes, after their count. */
  public Out putBytes(byte[] some, int from, int count) {
    return putInt(count).append(some, from, count);
  }

  /** Adds a part, for {@link In#getPart}. */
  public Out putPart(Out part) {
    return putBytes(part.bytes, 0, part.size);
  }

  /** Adds what a reader has left as a part, and leaves the reader as it is. */
  public Out putPart(In part) {
    return putBytes(part.array(), part.skip(0), part.left());
  }

  /** Adds elements of a primitive array. */
  public Out putElements(Elements type, Object array, int from, int count) {
    int at = extend((long) count * type.width);
    type.copyOut(array, from, count, bytes, at);
    return this;
  }

  /** Adds all that another has. */
  public Out append(Out other) {
    return append(other.bytes, 0, other.size);
  }

  private Out append(byte[] some, int from, int count) {
    int at = extend(count);
    System.arraycopy(some, from, bytes, at, count);
    return this;
  }

  public int size() {
    return size;
  }

  /** Returns a reader of what has been written. */
  public In read() {
    return new In(bytes, 0, size);
  }

  Buf<byte[]> bytes() {
    return Buf.of(bytes).slice(0, size);
  }

  /** Makes the message longer, and returns where the new bytes start. */
  private int extend(long count) {
    if (bytes.length - size < count) {
      grow(size + count);
    }
    int at = size;
    size += (int) count;
    return at;
  }

  private void grow(long needed) {
    if (needed > LONGEST) {
      throw new IllegalStateException("one synchronisation cannot send a node more than 2 GiB");
    }
    bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length + 128, (int) needed, LONGEST));
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }
}
