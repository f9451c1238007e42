package dev.cohort.omp.cluster.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A message, or a part of one, that is being written. {@link In} reads it. */
public final class Out {
  private static final int LONGEST = Integer.MAX_VALUE - 16;

  private ByteBuffer buffer = ByteBuffer.allocate(96).order(ByteOrder.LITTLE_ENDIAN);

  /** Starts an empty message. */
  public Out() {}

  public Out putByte(int value) {
    room(1).put((byte) value);
    return this;
  }

  public Out putBoolean(boolean value) {
    return putByte(value ? 1 : 0);
  }

  public Out putChar(int value) {
    room(2).putChar((char) value);
    return this;
  }

  public Out putInt(int value) {
    room(4).putInt(value);
    return this;
  }

  public Out putLong(long value) {
    room(8).putLong(value);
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
    room(2L * text.length());
    for (int i = 0; i < text.length(); i++) {
      buffer.putChar(text.charAt(i));
    }
    return this;
  }

  /** Adds bytes, after their count. */
  public Out putBytes(byte[] bytes) {
    return putBytes(bytes, 0, bytes.length);
  }

  /** Adds a range of bytes, after their count. */
  public Out putBytes(byte[] bytes, int from, int count) {
    room(4L + count).putInt(count).put(bytes, from, count);
    return this;
  }

  /** Adds a part, for {@link In#getPart}. */
  public Out putPart(Out part) {
    return putBytes(part.array(), 0, part.size());
  }

  /** Adds elements of a primitive array. */
  public Out putElements(Elements type, Object array, int from, int count) {
    int at = room((long) count * type.width).position();
    type.copyOut(array, from, count, buffer.array(), at);
    buffer.position(at + count * type.width);
    return this;
  }

  /** Adds all that another has. */
  public Out append(Out other) {
    room(other.size()).put(other.array(), 0, other.size());
    return this;
  }

  public int size() {
    return buffer.position();
  }

  /** Returns a reader of what has been written. */
  public In read() {
    return new In(array(), 0, size());
  }

  Out clear() {
    buffer.clear();
    return this;
  }

  byte[] array() {
    return buffer.array();
  }

  private ByteBuffer room(long bytes) {
    if (buffer.remaining() < bytes) {
      long needed = size() + bytes;
      if (needed > LONGEST) {
        throw new IllegalStateException("one synchronisation cannot send a node more than 2 GiB");
      }
      int capacity = (int) Math.min(LONGEST, Math.max(needed, 2L * buffer.capacity()));
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(buffer.flip());
    }
    return buffer;
  }
}
