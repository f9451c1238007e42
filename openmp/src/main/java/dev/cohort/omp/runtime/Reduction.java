package dev.cohort.omp.runtime;

/** The operators of {@code reduction}. Whole numbers and booleans are longs, and floats doubles. */
public enum Reduction {
  SUM,
  PRODUCT,
  MIN,
  MAX,
  AND,
  OR,
  XOR;

  /** Combines two whole numbers, or booleans as 0 and 1. */
  public long apply(long a, long b) {
    return switch (this) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
    };
  }

  /** Combines two floating-point numbers. */
  public double apply(double a, double b) {
    return switch (this) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND, OR, XOR -> throw new IllegalArgumentException(this + " needs whole numbers");
    };
  }

  /** Combines two booleans. */
  public boolean apply(boolean a, boolean b) {
    return apply(a ? 1 : 0, b ? 1 : 0) != 0;
  }

  /** Returns the value that changes nothing, among the whole numbers of a range. */
  public long identity(long least, long greatest) {
    return switch (this) {
      case SUM, OR, XOR -> 0;
      case PRODUCT -> 1;
      case MIN -> greatest;
      case MAX -> least;
      case AND -> -1;
    };
  }

  /** Returns the floating-point number that changes nothing. */
  public double identity() {
    return switch (this) {
      case MIN -> Double.POSITIVE_INFINITY;
      case MAX -> Double.NEGATIVE_INFINITY;
      default -> identity(0, 0);
    };
  }
}
