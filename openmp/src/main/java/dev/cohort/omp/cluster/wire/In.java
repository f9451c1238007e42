package dev.cohort.omp.cluster.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads what an {@link Out} wrote. */
public final class In {
  private final ByteBuffer buffer;

  In(byte[] bytes, int from, int count) {
    buffer = ByteBuffer.wrap(bytes, from, count).order(ByteOrder.LITTLE_ENDIAN);
  }

  public boolean hasMore() {
    return buffer.hasRemaining();
  }

  public int getByte() {
    return buffer.get();
  }

  public boolean getBoolean() {
    return buffer.get() != 0;
  }

  public int getChar() {
    return buffer.getChar();
  }

  public int getInt() {
    return buffer.getInt();
  }

  public long getLong() {
    return buffer.getLong();
  }

  public <E extends Enum<E>> E getEnum(E[] constants) {
    return constants[buffer.get()];
  }

  public String getString() {
    char[] chars = new char[getInt()];
    for (int i = 0; i < chars.length; i++) {
      chars[i] = buffer.getChar();
    }
    return new String(chars);
  }

  public byte[] getBytes() {
    return getBytes(getInt());
  }

  /** Returns bytes whose count the reader knows. */
  public byte[] getBytes(int count) {
    byte[] bytes = new byte[count];
    buffer.get(bytes);
    return bytes;
  }

  /** Returns a reader of the next part, and goes on after it. */
  public In getPart() {
    int count = getInt();
    return new In(buffer.array(), skip(count), count);
  }

  /** Reads elements into a primitive array. */
  public void getElements(Elements type, Object array, int from, int count) {
    type.copyIn(buffer.array(), skip(count * type.width), array, from, count);
  }

  /** Returns a second reader of the rest. */
  public In copy() {
    return new In(buffer.array(), buffer.position(), buffer.remaining());
  }

  /** Passes bytes, and returns where they start in {@link #array}. */
  int skip(int count) {
    int at = buffer.position();
    buffer.position(at + count);
    return at;
  }

  byte[] array() {
    return buffer.array();
  }
}
