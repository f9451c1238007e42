package dev.cohort.mpi.data;

import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * The runs of consecutive bytes in endless instances of a type. They are walked and never listed,
 * so a type may have billions.
 */
public final class Runs {
  /** Sees runs in packed order. */
  public interface Visitor {
    /** Sees evenly spaced runs of one size. The stride of a single run means nothing. */
    void see(long displacement, long size, long count, long stride);
  }

  private Runs() {}

  /** Returns the displacement of the byte at a packed position. */
  public static long locate(TypeMap type, long position) {
    long instance = Sizes.times(position / type.size(), type.extent());
    return Sizes.plus(instance, type.layout.locate(position % type.size()));
  }

  /** Shows a visitor the runs of a packed range, with an origin added to their displacements. */
  public static void walk(TypeMap type, long origin, long position, long bytes, Visitor visitor) {
    if (bytes > 0) walkCopies(type.layout, type.extent(), origin, position, bytes, visitor);
  }

  private static void walkCopies(
      Layout layout, long stride, long origin, long position, long bytes, Visitor visitor) {
    long size = layout.size;
    if (layout instanceof Layout.Run && stride == size) {
      walk(layout, origin, position, bytes, visitor);
      return;
    }
    long copy = origin + position / size * stride;
    for (long skip = position % size; bytes > 0; skip = 0) {
      long copies = skip == 0 && layout instanceof Layout.Run ? bytes / size : 0;
      if (copies > 0) {
        visitor.see(copy + layout.low, size, copies, stride);
        copy += copies * stride;
        bytes -= copies * size;
      } else {
        long piece = Math.min(bytes, size - skip);
        walk(layout, copy, skip, piece, visitor);
        copy += stride;
        bytes -= piece;
      }
    }
  }

  private static void walk(Layout layout, long origin, long position, long bytes, Visitor visitor) {
    if (layout instanceof Layout.Repeat repeat) {
      walkCopies(repeat.child, repeat.stride, origin + repeat.offset, position, bytes, visitor);
    } else if (layout instanceof Layout.Sequence sequence) {
      int part = sequence.partAt(position);
      for (long skip = position - sequence.starts[part]; bytes > 0; part++, skip = 0) {
        long piece = Math.min(bytes, sequence.parts[part].size - skip);
        walk(sequence.parts[part], origin + sequence.offset, skip, piece, visitor);
        bytes -= piece;
      }
    } else {
      visitor.see(origin + layout.low + position, bytes, 1, 0);
    }
  }

  /** Returns whether each byte of one instance lies beyond the byte before it. */
  public static boolean ascend(TypeMap type) {
    return !type.layout.interleaves
        && ascend(type.layout, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  /** Many places may share one list of parts, which is then looked at once. */
  private static boolean ascend(Layout layout, Set<Layout[]> seen) {
    if (layout instanceof Layout.Repeat repeat) {
      return repeat.stride > 0 && ascend(repeat.child, seen);
    }
    if (layout instanceof Layout.Sequence sequence && seen.add(sequence.parts)) {
      if (sequence.ascending != sequence.parts) return false;
      for (Layout part : sequence.parts) {
        if (!ascend(part, seen)) return false;
      }
    }
    return true;
  }

  /** Copies evenly spaced runs to packed bytes if {@code packing}, and otherwise back. */
  public static void move(
      MemorySegment spread,
      long offset,
      long size,
      long count,
      long stride,
      MemorySegment packed,
      long at,
      boolean packing) {
    Memory.moveRuns(spread, offset, size, count, stride, packed, at, packing);
  }
}
