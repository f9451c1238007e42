package dev.cohort.mpi.data;

/** An operator, bound to the type of data that it combines. Threads may share one. */
public abstract class Reducer {
  /** The {@link #id} of a user's operator, and one more if that commutes. */
  static final int USER = Operator.COUNT;

  private final long unit;
  private final boolean commutative;
  private final int id;

  Reducer(long unit, boolean commutative, int id) {
    this.unit = unit;
    this.commutative = commutative;
    this.id = id;
  }

  /** Returns the packed size of one operand, which is at least 1. */
  public final long unit() {
    return unit;
  }

  /** Returns whether the operands may change places. */
  public final boolean commutative() {
    return commutative;
  }

  /** Returns whether this runs a user's function. */
  public final boolean isUsers() {
    return id >= USER;
  }

  /** Returns a code from 0 to 13 for the operator, which is the same on all ranks. */
  public final int id() {
    return id;
  }

  /** Returns whether {@link #combine(long, long, int)} works. */
  public boolean takesWords() {
    return false;
  }

  /** Returns {@code left op right} for operands that are the low bytes of words. */
  public long combine(long left, long right, int bytes) {
    throw new UnsupportedOperationException();
  }

  /**
   * Sets {@code into} to {@code left op right}. The ranges are whole units, and any two of them are
   * the same or disjoint.
   */
  public abstract void combine(
      Span left, long leftAt, Span right, long rightAt, Span into, long intoAt, long bytes);
}
