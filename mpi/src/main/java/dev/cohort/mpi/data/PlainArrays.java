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

  /** Returns up to 8 bytes of a primitive array or a segment as the low bytes of a word. */
  public static long wordOf(Object storage, long offset, int bytes) {
    if (bytes == Long.BYTES && (offset & 7) == 0) {
      if (storage instanceof double[] a) return Double.doubleToRawLongBits(a[(int) (offset >> 3)]);
      if (storage instanceof long[] a) return a[(int) (offset >> 3)];
    }
    return bytes == 0 ? 0 : Memory.read(storage, offset, bytes);
  }

  /** The reverse of {@link #wordOf}. */
  public static void setWord(Object storage, long offset, int bytes, long word) {
    if (bytes > 0 && !(bytes == Long.BYTES && Memory.storeWord(storage, offset, word))) {
      Memory.write(storage, offset, bytes, word);
    }
  }
}
