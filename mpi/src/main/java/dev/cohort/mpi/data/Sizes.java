package dev.cohort.mpi.data;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;

/** Arithmetic on sizes and displacements that refuses to overflow. */
public final class Sizes {
  /** The longest array that every JVM allows. */
  public static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  /** Leaves room to add or subtract a few checked values with no further check. */
  private static final long LIMIT = 1L << 60;

  private Sizes() {}

  /** Returns a sum. */
  public static long plus(long a, long b) {
    if (isHuge(a) || isHuge(b) || isHuge(a + b)) throw tooLarge(a, " + ", b);
    return a + b;
  }

  /** Returns a product. */
  public static long times(long a, long b) {
    long product = a * b;
    if (Math.multiplyHigh(a, b) != product >> 63 || isHuge(product)) throw tooLarge(a, " * ", b);
    return product;
  }

  static long gcd(long a, long b) {
    return b == 0 ? Math.abs(a) : gcd(b, a % b);
  }

  private static boolean isHuge(long value) {
    return value > LIMIT || value < -LIMIT;
  }

  private static MpiException tooLarge(long a, String operator, long b) {
    return new MpiException(
        ErrorClass.COUNT, "a size or displacement of " + a + operator + b + " is beyond 2^60");
  }
}
