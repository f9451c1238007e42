package dev.cohort.mpi.data;

import dev.cohort.mpi.os.AddressSpace;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Native memory with typed views, for a kernel's right operand. C2 vectorises floating-point loops
 * that read a buffer, but not those that read a segment, which loads integers and converts them.
 *
 * @param start where the first byte lies in the memory on which this is a window, if any
 */
record Operand(long start, MemorySegment bytes, DoubleBuffer doubles, FloatBuffer floats) {
  /** The most bytes that a window is sure to hold beyond an address in it. */
  static final int REACH = 1 << 28;

  // Races are benign: windows are immutable, and are only ever used by index.
  private static final @Nullable Operand[] WINDOWS = new Operand[61];

  static Operand of(long start, MemorySegment bytes) {
    ByteBuffer view = bytes.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    return new Operand(start, bytes, view.asDoubleBuffer(), view.asFloatBuffer());
  }

  /** Returns a window that holds an address in {@link AddressSpace#ALL}. */
  static Operand around(MemorySegment all, long address) {
    long start = address & -REACH;
    int slot = (int) (address / REACH % WINDOWS.length);
    Operand window = WINDOWS[slot];
    if (window == null || window.start != start) {
      window = of(start, all.asSlice(start, 2L * REACH));
      WINDOWS[slot] = window;
    }
    return window;
  }
}
