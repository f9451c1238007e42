package dev.cohort.mpi.os;

/**
 * Guards what the library's own threads set up late. A class of the JDK that meets a full heap
 * while it initializes stays broken, for the program too.
 */
public final class Headroom {
  private static final int BYTES = 1 << 20;

  private final Runtime runtime = Runtime.getRuntime();

  /** Make it early: with a full heap, even naming a class for the first time throws. */
  public Headroom() {}

  /** Tells whether the heap has room for that now. Finding none costs a full collection. */
  public boolean isThere() {
    try {
      long unused = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
      // Part of a heap is kept empty for the collector, and part is garbage, so only a try is sure.
      return unused > runtime.maxMemory() / 2 || new byte[BYTES].length == BYTES;
    } catch (OutOfMemoryError full) {
      return false;
    }
  }
}
