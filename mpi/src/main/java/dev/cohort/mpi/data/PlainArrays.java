package dev.cohort.mpi.data;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Moves the bytes of primitive arrays for the calls that are too short to open a {@link Span}. */
public final class PlainArrays {
  private static final ValueLayout.OfLong WORD =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private PlainArrays() {}

  /** Returns whether a buffer is consecutive elements of a primitive array, from its offset on. */
  public static boolean isPlainArray(Object base, TypeMap type) {
    return type.isPlain() && isPrimitiveArray(base);
  }

  /** Returns whether a base is a primitive array. */
  public static boolean isPrimitiveArray(Object base) {
    return Primitive.ofArray(base) != null;
  }

  /** Copies bytes of a primitive array to a segment if {@code packing}, and otherwise back. */
  public static void moveArray(
      Object array, long offset, long bytes, MemorySegment segment, long at, boolean packing) {
    // A word is moved here, where the JIT sees only the caller's kind of segment.
    if (bytes != Long.BYTES) Memory.move(array, offset, bytes, segment, at, packing);
    else if (packing) segment.set(WORD, at, wordOf(array, offset, Long.BYTES));
    else setWord(array, offset, Long.BYTES, segment.get(WORD, at));
  }

  /** Returns up to 8 bytes of a segment as the low bytes of a word. */
  public static long wordOf(MemorySegment segment, long at, int bytes) {
    return bytes == Long.BYTES ? segment.get(WORD, at) : wordOf((Object) segment, at, bytes);
  }

  /** Returns up to 8 bytes of a primitive array as the low bytes of a word. */
  public static long wordOf(Object array, long offset, int bytes) {
    if (bytes == Long.BYTES && (offset & 7) == 0 && array instanceof double[] doubles) {
      return Double.doubleToRawLongBits(doubles[(int) (offset >> 3)]);
    }
    if (bytes == Long.BYTES && (offset & 7) == 0 && array instanceof long[] longs) {
      return longs[(int) (offset >> 3)];
    }
    return bytes == 0 ? 0 : Memory.read(array, offset, bytes);
  }

  /** The reverse of {@link #wordOf(Object, long, int)}. */
  public static void setWord(Object array, long offset, int bytes, long word) {
    if (bytes == Long.BYTES && (offset & 7) == 0 && array instanceof double[] doubles) {
      doubles[(int) (offset >> 3)] = Double.longBitsToDouble(word);
    } else if (bytes == Long.BYTES && (offset & 7) == 0 && array instanceof long[] longs) {
      longs[(int) (offset >> 3)] = word;
    } else if (bytes > 0) {
      Memory.write(array, offset, bytes, word);
    }
  }
}
