package dev.cohort.mpi.data;

import dev.cohort.mpi.data.Layout.Repeat;
import dev.cohort.mpi.data.Layout.Run;
import dev.cohort.mpi.data.Layout.Sequence;
import org.jspecify.annotations.Nullable;

/** Decides exactly, and without allocating, whether two layouts share a byte. */
public final class Overlap {
  /** A number of steps that a search may take. */
  static final class Budget {
    private long left;

    Budget(long steps) {
      left = steps;
    }

    /** Takes a step, and returns whether there was one left. */
    boolean spend() {
      return --left >= 0;
    }

    boolean isSpent() {
      return left < 0;
    }
  }

  private Overlap() {}

  /** Returns whether two buffers share a byte. */
  public static boolean ofBuffers(
      Object base,
      long offset,
      long count,
      TypeMap type,
      Object base2,
      long offset2,
      long count2,
      TypeMap type2) {
    if (base != base2) {
      if (base.getClass().isArray() && base2.getClass().isArray()) return false;
      if (!Storage.shareMemory(base, base2)) return false;
      offset += Storage.address(base);
      offset2 += Storage.address(base2);
    }
    return count * type.size() > 0
        && count2 * type2.size() > 0
        && test(
            type.layout,
            offset,
            count,
            type.extent(),
            type2.layout,
            offset2,
            count2,
            type2.extent());
  }

  /** Each side is a layout, its origin, and the number and spacing of its copies. */
  static boolean test(
      Layout a, long aAt, long aCount, long aStep, Layout b, long bAt, long bCount, long bStep) {
    return test(null, a, aAt, aCount, aStep, b, bAt, bCount, bStep);
  }

  /** Gives up, and returns true, when the budget is spent. */
  static boolean test(
      @Nullable Budget budget,
      Layout a,
      long aAt,
      long aCount,
      long aStep,
      Layout b,
      long bAt,
      long bCount,
      long bStep) {
    if (budget != null && !budget.spend()) return true;
    if (aCount == 1 && a instanceof Repeat r) {
      return test(budget, b, bAt, bCount, bStep, r.child, aAt + r.offset, r.count, r.stride);
    }
    if (bCount == 1 && b instanceof Repeat r) {
      return test(budget, a, aAt, aCount, aStep, r.child, bAt + r.offset, r.count, r.stride);
    }
    long bLow = bAt + b.low(bCount, bStep);
    long bHigh = bAt + b.high(bCount, bStep);
    if (aAt + a.low(aCount, aStep) >= bHigh || aAt + a.high(aCount, aStep) <= bLow) return false;

    // Order does not matter here, so both sides may run upwards.
    if (aStep < 0) aAt += (aCount - 1) * aStep;
    if (bStep < 0) bAt += (bCount - 1) * bStep;
    aStep = Math.abs(aStep);
    bStep = Math.abs(bStep);
    if (aStep == 0 && aCount > 1) return test(budget, a, aAt, 1, 0, b, bAt, bCount, bStep);
    if (bStep == 0 && bCount > 1) return test(budget, a, aAt, aCount, aStep, b, bAt, 1, 0);

    int aDepth = depth(a, aCount, aStep);
    int bDepth = depth(b, bCount, bStep);
    if (aDepth == 0 && bDepth == 0) return true;
    if (aCount > 1 && bCount > 1 && aStep == bStep) {
      // In step, as columns of one matrix are, only the difference of the two indices matters.
      return test(budget, a, aAt - (bCount - 1) * bStep, aCount + bCount - 1, aStep, b, bAt, 1, 0);
    }
    if (bDepth > aDepth || (bDepth == aDepth && bCount > 1 && aCount > bCount)) {
      return test(budget, b, bAt, bCount, bStep, a, aAt, aCount, aStep);
    }

    // Try each piece of a that lies within b's bounds.
    if (aCount == 1 && a instanceof Sequence sequence) {
      long origin = aAt + sequence.offset;
      for (int i = firstBeyond(sequence.reach, bLow - origin); i < sequence.reach.length; i++) {
        Layout part = sequence.ascending[i];
        if (origin + part.low >= bHigh) break;
        if (test(budget, part, origin, 1, 0, b, bAt, bCount, bStep)) return true;
      }
      return false;
    }
    long first = Math.max(0, Math.floorDiv(bLow - aAt - a.high, aStep) + 1);
    for (long i = first; i < aCount && aAt + i * aStep + a.low < bHigh; i++) {
      if (test(budget, a, aAt + i * aStep, 1, 0, b, bAt, bCount, bStep)) return true;
    }
    return false;
  }

  /** Returns how often copies of a layout can be taken apart; 0 if they have no gaps. */
  private static int depth(Layout layout, long count, long step) {
    boolean solid = layout instanceof Run && step <= layout.size;
    return count == 1 || solid ? layout.depth : layout.depth + 1;
  }

  private static int firstBeyond(long[] rising, long value) {
    int from = 0;
    for (int to = rising.length; from < to; ) {
      int middle = (from + to) >>> 1;
      if (rising[middle] > value) to = middle;
      else from = middle + 1;
    }
    return from;
  }
}
