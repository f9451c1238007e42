package dev.cohort.mpi.io;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.cohort.mpi.data.Runs;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;

/**
 * One rank's ascending runs within a stretch of the file that fits in memory. Evenly spaced runs
 * take one entry: offset, size, count and stride.
 */
final class Pieces implements Runs.Visitor {
  private static final int ENTRY = 4;
  private static final ValueLayout WIRE = JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private int[] entries = new int[4 * ENTRY];
  private int used;

  /** Becomes the runs of a range of a view, with offsets that count from a base. */
  void collect(View view, long position, long bytes, long base) {
    used = 0;
    view.walk(position, bytes, base, this);
  }

  @Override
  public void see(long offset, long size, long count, long stride) {
    if (used == entries.length) entries = Arrays.copyOf(entries, 2 * used);
    entries[used++] = (int) offset;
    entries[used++] = (int) size;
    entries[used++] = (int) count;
    entries[used++] = count == 1 ? 0 : (int) stride;
  }

  long runs() {
    long runs = 0;
    for (int i = 0; i < used; i += ENTRY) runs += entries[i + 2];
    return runs;
  }

  /** Returns the offset of the first byte. */
  int start() {
    return entries[0];
  }

  /** Returns the offset just past the last byte. */
  int end() {
    int last = used - ENTRY;
    return entries[last] + entries[last + 1] + (entries[last + 2] - 1) * entries[last + 3];
  }

  /** Copies the runs from a stretch to packed bytes if {@code packing}, and otherwise back. */
  void move(MemorySegment stretch, MemorySegment packed, long at, boolean packing) {
    for (int i = 0; i < used; i += ENTRY) {
      long size = entries[i + 1];
      long count = entries[i + 2];
      Runs.move(stretch, entries[i], size, count, entries[i + 3], packed, at, packing);
      at += size * count;
    }
  }

  /** Sets a bit for each byte. */
  void mark(BitSet bytes) {
    for (int i = 0; i < used; i += ENTRY) {
      for (int run = 0, at = entries[i]; run < entries[i + 2]; run++, at += entries[i + 3]) {
        bytes.set(at, at + entries[i + 1]);
      }
    }
  }

  long encodedBytes() {
    return (long) used * Integer.BYTES;
  }

  void encode(MemorySegment to, long at) {
    MemorySegment.copy(entries, 0, to, WIRE, at, used);
  }

  void decode(MemorySegment from, long at, long bytes) {
    used = (int) (bytes / Integer.BYTES);
    if (entries.length < used) entries = new int[used];
    MemorySegment.copy(from, WIRE, at, entries, 0, used);
  }
}
