package dev.cohort.mpi.io;

import dev.cohort.mpi.data.Runs;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.TypeMap;

/**
 * The bytes of a file that a rank sees: a type, tiled from a displacement on. A <i>position</i>
 * counts only these bytes, and an <i>offset</i> counts all of the file's.
 */
public final class View {
  private final long displacement;
  private final TypeMap tile;

  /** Whether offsets grow with positions. Without that, runs are taken one at a time. */
  final boolean ascends;

  /** Whether there are no gaps. */
  final boolean dense;

  /** Makes a view. A tile that has data must have a positive extent. */
  public View(long displacement, TypeMap tile) {
    this.displacement = displacement;
    this.tile = tile;
    ascends = Runs.ascend(tile) && tile.extent() >= tile.high(1) - tile.low(1);
    dense = ascends && tile.extent() == tile.size();
  }

  /** Returns whether the view has no bytes at all. */
  public boolean isEmpty() {
    return tile.size() == 0;
  }

  /** Returns where in the file the byte at a position is. */
  public long offsetOf(long position) {
    if (isEmpty()) return displacement;
    return Sizes.plus(displacement, dense ? tile.low(1) + position : Runs.locate(tile, position));
  }

  /** Returns the first position that is at or beyond an offset. */
  public long positionAt(long offset) {
    if (isEmpty()) return 0;
    long tiles = Math.max(offset - displacement, 0) / tile.extent() + 1;
    return positionAt(offset, 0, Sizes.times(tiles, tile.size()));
  }

  /** Like {@link #positionAt(long)} within a range, whose end it returns if there is none. */
  long positionAt(long offset, long from, long to) {
    if (from == to || offsetOf(to - 1) < offset) return to;
    while (from < to) {
      long middle = (from + to) >>> 1;
      if (offsetOf(middle) < offset) from = middle + 1;
      else to = middle;
    }
    return from;
  }

  /** Shows a visitor the runs of a range, with offsets that count from a base. */
  void walk(long position, long bytes, long base, Runs.Visitor visitor) {
    Runs.walk(tile, displacement - base, position, bytes, visitor);
  }
}
