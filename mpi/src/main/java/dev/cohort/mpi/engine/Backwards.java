package dev.cohort.mpi.engine;

/**
 * The order in which a long payload goes through shared memory: block by block, from its end. A
 * program has usually written the end last and will read the start first, so both are then in the
 * cache when they are wanted.
 */
final class Backwards {
  private static final int BLOCK = 128 << 10;

  private Backwards() {}

  /** Returns where the next byte lies in a payload, when so many of its bytes have gone. */
  static long offset(long length, long gone) {
    long left = length - gone;
    long block = (left - 1) & -BLOCK;
    return block + Math.min(BLOCK, length - block) - (left - block);
  }

  /** Returns how many bytes follow one another from there. */
  static long run(long length, long gone) {
    return ((length - gone - 1) & (BLOCK - 1)) + 1;
  }
}
