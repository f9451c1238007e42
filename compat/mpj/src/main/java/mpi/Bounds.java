package mpi;

/**
 * Where a datatype begins and ends, in array elements. A bound that {@code MPI.LB} or {@code
 * MPI.UB} has marked overrides unmarked ones, in every type that is built on it.
 *
 * @param exist whether there is any data or mark; if not, both bounds are 0
 */
record Bounds(long lower, boolean lowerMarked, long upper, boolean upperMarked, boolean exist) {
  static final Bounds NONE = new Bounds(0, false, 0, false, false);
  static final Bounds ELEMENT = new Bounds(0, false, 1, false, true);
  static final Bounds LOWER_MARK = new Bounds(0, true, 0, false, true);
  static final Bounds UPPER_MARK = new Bounds(0, false, 0, true, true);

  long extent() {
    return upper - lower;
  }

  /** Returns the bounds of evenly spaced copies. */
  Bounds repeated(long count, long stride) {
    return count <= 0 ? NONE : union(shifted((count - 1) * stride));
  }

  /** Returns the bounds of consecutive copies at a displacement. */
  Bounds block(long count, long displacement) {
    return repeated(count, extent()).shifted(displacement);
  }

  Bounds union(Bounds other) {
    if (!exist || !other.exist) {
      return exist ? this : other;
    }
    long low = lowerMarked ? lower : other.lower;
    long high = upperMarked ? upper : other.upper;
    return new Bounds(
        lowerMarked == other.lowerMarked ? Math.min(lower, other.lower) : low,
        lowerMarked || other.lowerMarked,
        upperMarked == other.upperMarked ? Math.max(upper, other.upper) : high,
        upperMarked || other.upperMarked,
        true);
  }

  private Bounds shifted(long by) {
    return exist ? new Bounds(lower + by, lowerMarked, upper + by, upperMarked, true) : this;
  }
}
