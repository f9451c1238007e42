package dev.cohort.mpi.data;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Where a datatype's bytes lie, relative to an origin, in packed order. The factories merge
 * whatever is contiguous, so a layout without gaps is always one {@link Run}.
 */
abstract sealed class Layout {

  /** The number of bytes. */
  final long size;

  /** The displacement of the lowest byte. */
  final long low;

  /** The displacement just past the highest byte. */
  final long high;

  /** The greatest common divisor of the displacements of all runs, relative to {@link #low}. */
  final long grain;

  /** Whether some byte is known to appear twice. */
  final boolean overlapsItself;

  /** Whether the bounds of two pieces cross, at any depth. If not, no byte appears twice. */
  final boolean interleaves;

  final int depth;

  private Layout(
      long size,
      long low,
      long high,
      long grain,
      boolean overlapsItself,
      boolean interleaves,
      int depth) {
    this.size = size;
    this.low = low;
    this.high = high;
    this.grain = grain;
    this.overlapsItself = overlapsItself || size > high - low;
    this.interleaves = interleaves;
    this.depth = depth;
  }

  /** Returns this layout, moved. */
  abstract Layout shift(long displacement);

  /** Returns the displacement of the byte at a packed position. */
  abstract long locate(long position);

  /** Returns whether a packed range, which is not empty, is consecutive in the storage too. */
  abstract boolean isRun(long position, long bytes);

  /** Copies a packed range from storage to a segment if {@code packing}, and otherwise back. */
  abstract void move(
      Object storage,
      long origin,
      long position,
      long bytes,
      MemorySegment packed,
      long at,
      boolean packing);

  /** Returns the displacement of the lowest byte in some copies of this layout. */
  final long low(long count, long stride) {
    return Sizes.plus(low, Math.min(0, Sizes.times(count - 1, stride)));
  }

  /** Returns the displacement just past the highest byte in some copies of this layout. */
  final long high(long count, long stride) {
    return Sizes.plus(high, Math.max(0, Sizes.times(count - 1, stride)));
  }

  /** Like {@link #locate}, in endless copies of this layout. */
  final long locateInCopies(long stride, long position) {
    return position / size * stride + locate(position % size);
  }

  /** Like {@link #isRun}, in endless copies of this layout. */
  final boolean isRunInCopies(long position, long bytes) {
    return position % size + bytes <= size && isRun(position % size, bytes);
  }

  /** Like {@link #move}, in endless copies of this layout. */
  final void moveCopies(
      long stride,
      Object storage,
      long origin,
      long position,
      long bytes,
      MemorySegment packed,
      long at,
      boolean packing) {
    if (this instanceof Run && stride == size) {
      move(storage, origin, position, bytes, packed, at, packing);
      return;
    }
    long copy = origin + position / size * stride;
    long skip = position % size;
    for (long end = at + bytes; at < end; skip = 0) {
      if (skip == 0 && this instanceof Run && end - at >= size) {
        long runs = (end - at) / size;
        Memory.moveRuns(storage, copy + low, size, runs, stride, packed, at, packing);
        copy += runs * stride;
        at += runs * size;
      } else {
        long piece = Math.min(end - at, size - skip);
        move(storage, copy, skip, piece, packed, at, packing);
        copy += stride;
        at += piece;
      }
    }
  }

  final Layout repeat(long count, long stride) {
    if (count == 0 || size == 0) return Run.EMPTY;
    if (count == 1) return this;
    if (this instanceof Run && stride == size) return new Run(low, Sizes.times(size, count));
    if (this instanceof Repeat inner
        && stride % inner.count == 0
        && stride / inner.count == inner.stride) {
      return new Repeat(inner.child, Sizes.times(count, inner.count), inner.stride, inner.offset);
    }
    return new Repeat(this, count, stride, 0);
  }

  static Layout concat(List<Layout> layouts) {
    List<Layout> parts = new ArrayList<>();
    for (Layout next : layouts) {
      if (next.size == 0) continue;
      if (next instanceof Run
          && !parts.isEmpty()
          && parts.getLast() instanceof Run last
          && last.high == next.low) {
        parts.set(parts.size() - 1, new Run(last.low, last.size + next.size));
      } else {
        parts.add(next);
      }
    }
    if (parts.isEmpty()) return Run.EMPTY;
    return parts.size() == 1 ? parts.getFirst() : Sequence.of(parts.toArray(new Layout[0]));
  }

  /** Consecutive bytes. */
  static final class Run extends Layout {
    static final Run EMPTY = new Run(0, 0);

    Run(long low, long size) {
      super(size, low, Sizes.plus(low, size), 0, false, false, 0);
    }

    @Override
    Layout shift(long displacement) {
      return size == 0 ? this : new Run(Sizes.plus(low, displacement), size);
    }

    @Override
    long locate(long position) {
      return low + position;
    }

    @Override
    boolean isRun(long position, long bytes) {
      return true;
    }

    @Override
    void move(
        Object storage,
        long origin,
        long position,
        long bytes,
        MemorySegment packed,
        long at,
        boolean packing) {
      Memory.move(storage, origin + low + position, bytes, packed, at, packing);
    }
  }

  /** Evenly spaced copies of a layout. */
  static final class Repeat extends Layout {
    final Layout child;
    final long count;
    final long stride;

    /** What to add to the displacements of the child, which shifted copies share. */
    final long offset;

    private Repeat(Layout child, long count, long stride, long offset) {
      super(
          Sizes.times(child.size, count),
          Sizes.plus(child.low(count, stride), offset),
          Sizes.plus(child.high(count, stride), offset),
          Sizes.gcd(child.grain, stride),
          child.overlapsItself,
          child.interleaves || Math.abs(stride) < child.high - child.low,
          child.depth + 1);
      this.child = child;
      this.count = count;
      this.stride = stride;
      this.offset = offset;
    }

    @Override
    Layout shift(long displacement) {
      return new Repeat(child, count, stride, Sizes.plus(offset, displacement));
    }

    @Override
    long locate(long position) {
      return offset + child.locateInCopies(stride, position);
    }

    @Override
    boolean isRun(long position, long bytes) {
      return child.isRunInCopies(position, bytes);
    }

    @Override
    void move(
        Object storage,
        long origin,
        long position,
        long bytes,
        MemorySegment packed,
        long at,
        boolean packing) {
      child.moveCopies(stride, storage, origin + offset, position, bytes, packed, at, packing);
    }
  }

  /** Any layouts, one after another in packed order. Shifted copies share the arrays. */
  static final class Sequence extends Layout {
    /** What to add to the displacements of the parts. */
    final long offset;

    /** The parts in order of their lowest bytes. */
    final Layout[] ascending;

    /** The highest bound among the ascending parts up to each. */
    final long[] reach;

    /** The parts in packed order. */
    final Layout[] parts;

    /** The packed position of each part. */
    final long[] starts;

    private static Sequence of(Layout[] parts) {
      Layout[] ascending = parts;
      for (int i = 1; i < parts.length; i++) {
        if (parts[i].low < parts[i - 1].low) {
          ascending = parts.clone();
          Arrays.sort(ascending, Comparator.comparingLong(part -> part.low));
          break;
        }
      }
      return new Sequence(parts, ascending);
    }

    private Sequence(Layout[] parts, Layout[] ascending) {
      long[] starts = new long[parts.length];
      long[] reach = new long[parts.length];
      long size = 0;
      long high = Long.MIN_VALUE;
      long endOfRuns = Long.MIN_VALUE;
      long grain = 0;
      boolean overlaps = false;
      boolean interleaves = false;
      int depth = 0;
      for (int i = 0; i < parts.length; i++) {
        starts[i] = size;
        size = Sizes.plus(size, parts[i].size);
        Layout part = ascending[i];
        interleaves |= part.interleaves || part.low < high;
        high = Math.max(high, part.high);
        reach[i] = high;
        grain = Sizes.gcd(Sizes.gcd(grain, part.grain), part.low - ascending[0].low);
        overlaps |= part.overlapsItself || part.low < endOfRuns;
        if (part instanceof Run) endOfRuns = Math.max(endOfRuns, part.high);
        depth = Math.max(depth, part.depth + 1);
      }
      super(size, ascending[0].low, high, grain, overlaps, interleaves, depth);
      this.offset = 0;
      this.parts = parts;
      this.starts = starts;
      this.ascending = ascending;
      this.reach = reach;
    }

    private Sequence(Sequence old, long displacement) {
      super(
          old.size,
          Sizes.plus(old.low, displacement),
          Sizes.plus(old.high, displacement),
          old.grain,
          old.overlapsItself,
          old.interleaves,
          old.depth);
      this.offset = old.offset + displacement;
      this.parts = old.parts;
      this.starts = old.starts;
      this.ascending = old.ascending;
      this.reach = old.reach;
    }

    @Override
    Layout shift(long displacement) {
      return new Sequence(this, displacement);
    }

    @Override
    long locate(long position) {
      int part = partAt(position);
      return offset + parts[part].locate(position - starts[part]);
    }

    @Override
    boolean isRun(long position, long bytes) {
      int part = partAt(position);
      long skip = position - starts[part];
      return skip + bytes <= parts[part].size && parts[part].isRun(skip, bytes);
    }

    @Override
    void move(
        Object storage,
        long origin,
        long position,
        long bytes,
        MemorySegment packed,
        long at,
        boolean packing) {
      int part = partAt(position);
      long skip = position - starts[part];
      for (long end = at + bytes; at < end; part++, skip = 0) {
        long piece = Math.min(end - at, parts[part].size - skip);
        parts[part].move(storage, origin + offset, skip, piece, packed, at, packing);
        at += piece;
      }
    }

    int partAt(long position) {
      int found = position == 0 ? 0 : Arrays.binarySearch(starts, position);
      return found >= 0 ? found : -found - 2;
    }
  }
}
