package dev.cohort.mpi.data;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes storage by byte offset. Storage is a primitive array or a segment; {@link #move}
 * and {@link #moveRuns} also take whole records of a {@link RecordCodec.Elements}.
 */
final class Memory {
  /** Runs of up to this many elements are copied by kernels, and longer ones in bulk. */
  private static final int SHORT_RUN = 4;

  /** Limits a kernel's pass, so that the next pass over the same runs finds them in the cache. */
  private static final int RUNS_PER_PASS = 1024;

  /**
   * The JVM copies more than this with a whole vector, under a mask, which fetches the cache line
   * behind a frame that just fills its own. Two shorter copies stay within the frame's line.
   */
  private static final int HALF_VECTOR = 32;

  private static final VarHandle LONG_IN_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Memory() {}

  /** Returns native memory that the collector reclaims. */
  static MemorySegment allocate(long bytes) {
    try {
      return Arena.ofAuto().allocate(bytes, Long.BYTES);
    } catch (OutOfMemoryError e) {
      throw noMemory(bytes, e);
    }
  }

  static byte[] allocateArray(int bytes) {
    try {
      return new byte[bytes];
    } catch (OutOfMemoryError e) {
      throw noMemory(bytes, e);
    }
  }

  private static MpiException noMemory(long bytes, OutOfMemoryError cause) {
    return new MpiException(
        ErrorClass.NO_MEM, "no memory for " + bytes + " bytes of working space", cause);
  }

  /** Copies consecutive bytes from storage to a segment if {@code packing}, and otherwise back. */
  static void move(
      Object storage, long offset, long bytes, MemorySegment packed, long at, boolean packing) {
    Primitive type = Primitive.ofArray(storage);
    if (type == null) {
      if (storage instanceof RecordCodec.Elements records) {
        records.move(offset, bytes, packed, at, packing);
      } else if (packing) {
        MemorySegment.copy((MemorySegment) storage, offset, packed, at, bytes);
      } else {
        MemorySegment.copy(packed, at, (MemorySegment) storage, offset, bytes);
      }
      return;
    }
    if (((offset | bytes) & (type.size - 1)) != 0) {
      moveCutElements(type, storage, offset, bytes, packed, at, packing);
      return;
    }
    int index = (int) (offset >> type.shift);
    int count = (int) (bytes >> type.shift);
    if (count == 1) {
      if (packing) Loops.store(type, packed, at, Loops.get(storage, index));
      else Loops.set(storage, index, Loops.load(type, packed, at));
    } else if (type == Primitive.BOOLEAN) { // The JDK copies no boolean[] in bulk.
      moveRuns(storage, offset, 1, count, 1, packed, at, packing);
    } else if (bytes > HALF_VECTOR && bytes <= HALF_VECTOR + Long.BYTES) {
      move(storage, offset, HALF_VECTOR, packed, at, packing);
      move(storage, offset + HALF_VECTOR, bytes - HALF_VECTOR, packed, at + HALF_VECTOR, packing);
    } else if (packing) {
      MemorySegment.copy(storage, index, packed, type.layout, at, count);
    } else {
      MemorySegment.copy(packed, type.layout, at, storage, index, count);
    }
  }

  /** Stores one whole element of 8 bytes, the commonest message, or returns false. */
  static boolean storeWord(@Nullable Object storage, long offset, long word) {
    if ((offset & 7) != 0) return false;
    if (storage instanceof double[] a) a[(int) (offset >> 3)] = Double.longBitsToDouble(word);
    else if (storage instanceof long[] a) a[(int) (offset >> 3)] = word;
    else return false;
    return true;
  }

  /** Like {@link #move}, for evenly spaced runs of one size. */
  static void moveRuns(
      Object storage,
      long offset,
      long size,
      long runs,
      long stride,
      MemorySegment packed,
      long at,
      boolean packing) {
    Primitive type =
        storage instanceof MemorySegment ? widestDividing(size) : Primitive.ofArray(storage);
    if (type == null || size > (long) SHORT_RUN * type.size || runs < Kernel.MIN_ELEMENTS) {
      for (long i = 0; i < runs; i++) {
        move(storage, offset + i * stride, size, packed, at + i * size, packing);
      }
      return;
    }
    for (long first = 0; first < runs; first += RUNS_PER_PASS) {
      int count = (int) Math.min(RUNS_PER_PASS, runs - first);
      for (long inRun = 0; inRun < size; inRun += type.size) {
        long from = offset + first * stride + inRun;
        long to = at + first * size + inRun;
        if (packing) Kernel.of(type).gather(storage, from, stride, count, packed, to, size);
        else Kernel.of(type).scatter(storage, from, stride, count, packed, to, size);
      }
    }
  }

  private static void moveCutElements(
      Primitive type,
      Object array,
      long offset,
      long bytes,
      MemorySegment packed,
      long at,
      boolean packing) {
    for (long done = 0; done < bytes; ) {
      long whole = (bytes - done) & -type.size;
      if (((offset + done) & (type.size - 1)) == 0 && whole > 0) {
        move(array, offset + done, whole, packed, at + done, packing);
        done += whole;
      } else {
        if (packing) write(packed, at + done, 1, read(array, offset + done, 1));
        else write(array, offset + done, 1, read(packed, at + done, 1));
        done++;
      }
    }
  }

  /** Returns up to 8 bytes as a little-endian number with no sign. */
  static long read(Object storage, long offset, int bytes) {
    Primitive type = Primitive.ofArray(storage);
    if (type == null) {
      Primitive word = widestDividing(bytes);
      if (word.size == bytes)
        return Loops.load(word, (MemorySegment) storage, offset) & mask(bytes);
    } else if (bytes == type.size && (offset & (bytes - 1)) == 0) {
      return Loops.get(storage, (int) (offset >> type.shift)) & mask(bytes);
    } else if (bytes == Long.BYTES && storage instanceof byte[] array) {
      return (long) LONG_IN_BYTES.get(array, (int) offset);
    } else if (bytes == 2 * type.size && (offset & (type.size - 1)) == 0) {
      int index = (int) (offset >> type.shift);
      long first = Loops.get(storage, index) & mask(type.size);
      return (first | Loops.get(storage, index + 1) << (Byte.SIZE * type.size)) & mask(bytes);
    }
    return readInParts(type, storage, offset, bytes);
  }

  /** Stores the low bytes of a word, little-endian. */
  static void write(Object storage, long offset, int bytes, long word) {
    Primitive type = Primitive.ofArray(storage);
    if (type == null && widestDividing(bytes).size == bytes) {
      Loops.store(widestDividing(bytes), (MemorySegment) storage, offset, word);
    } else if (type != null && bytes == type.size && (offset & (bytes - 1)) == 0) {
      Loops.set(storage, (int) (offset >> type.shift), word);
    } else if (bytes == Long.BYTES && storage instanceof byte[] array) {
      LONG_IN_BYTES.set(array, (int) offset, word);
    } else if (type != null && bytes == 2 * type.size && (offset & (type.size - 1)) == 0) {
      int index = (int) (offset >> type.shift);
      Loops.set(storage, index, word);
      Loops.set(storage, index + 1, word >>> (Byte.SIZE * type.size));
    } else {
      writeInParts(type, storage, offset, bytes, word);
    }
  }

  private static long readInParts(
      @Nullable Primitive type, Object storage, long offset, int bytes) {
    int size = type == null ? 1 : type.size;
    long word = 0;
    for (int done = 0; done < bytes; ) {
      int skip = (int) (offset + done) & (size - 1);
      word |= read(storage, offset + done - skip, size) >>> (8 * skip) << (8 * done);
      done += size - skip;
    }
    return word & mask(bytes);
  }

  private static void writeInParts(
      @Nullable Primitive type, Object storage, long offset, int bytes, long word) {
    int size = type == null ? 1 : type.size;
    for (int done = 0; done < bytes; ) {
      int skip = (int) (offset + done) & (size - 1);
      int taken = Math.min(size - skip, bytes - done);
      long element = offset + done - skip;
      long field = mask(taken) << (8 * skip);
      long kept = taken == size ? 0 : read(storage, element, size) & ~field;
      write(storage, element, size, kept | (word >>> (8 * done) << (8 * skip) & field));
      done += taken;
    }
  }

  private static long mask(int bytes) {
    return -1L >>> (Long.SIZE - Byte.SIZE * bytes);
  }

  private static Primitive widestDividing(long bytes) {
    if (bytes % Long.BYTES == 0) return Primitive.LONG;
    if (bytes % Integer.BYTES == 0) return Primitive.INT;
    return bytes % Short.BYTES == 0 ? Primitive.SHORT : Primitive.BYTE;
  }
}
