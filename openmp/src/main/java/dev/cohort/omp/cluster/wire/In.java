package dev.cohort.omp.cluster.wire;

import java.util.Arrays;
import java.util.Objects;

/** Reads what an {@link Out} wrote. */
public final class In {
  private final byte[] bytes;
  private final int end;
  private int next;

  In(byte[] bytes, int from, int count) {
    this.bytes = bytes;
    next = from;
    end = from + count;
  }

  public boolean hasMore() {
    return next < end;
  }

  int left() {
    return end - next;
  }

  public int getByte() {
    return bytes[skip(1)];
  }

  public boolean getBoolean() {
    return getByte() != 0;
  }

  public int getChar() {
    return (char) Out.CHAR.get(bytes, skip(2));
  }

  public int getInt() {
    return (int) Out.INT.get(bytes, skip(4));
  }

  public long getLong() {
    return (long) Out.LONG.get(bytes, skip(8));
  }

  public <E extends Enum<E>> E getEnum(E[] constants) {
    return constants[getByte()];
  }

  public String getString() {
    char[] chars = new char[getInt()];
    for (int i = 0; i < chars.length; i++) {
      chars[i] = (char) getChar();
    }
    return new String(chars);
  }

  public byte[] getBytes() {
    int count = getInt();
    int at = skip(count);
    return Arrays.copyOfRange(bytes, at, at + count);
  }

  /** Returns a reader of the next part, and goes on after it. */
  public In getPart() {
    int count = getInt();
    return new In(bytes, skip(count), count);
  }

  /** Reads elements into a primitive array. */
  public void getElements(Elements type, Object array, int from, int count) {
    type.copyIn(bytes, skip(count * type.width), array, from, count);
  }

  /** Returns a second reader of the rest. */
  public In copy() {
    return new In(bytes, next, end - next);
  }

  /** Passes bytes, and returns where they start in {@link #array}. */
  int skip(int count) {
    int at = Objects.checkFromIndexSize(next, count, end);
    next += count;
    return at;
  }

  byte[] array() {
    return bytes;
  }
}
