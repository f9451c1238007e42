package dev.cohort.mpi.io;

import java.lang.foreign.MemorySegment;

/** The ranks that have a file open together. All but the first two methods are collective. */
public interface Peers {
  /** How many values a rank brings to a {@link #meet meeting} at most. */
  int VALUES = 4;

  int rank();

  int size();

  /**
   * Returns each rank's values. A rank whose call has failed brings the failure to the next
   * meeting, which then throws on all ranks.
   */
  long[][] meet(long... values);

  /** Replaces each value with the least that any rank has in its place. */
  void least(long[] values);

  /** Sends each rank an equal share of some values, and returns the shares that come. */
  long[] allToAll(long[] values);

  /** Sends each other rank its part of one buffer, and receives its part of another. */
  void exchange(Parts out, Parts in);

  /** Memory with a part for each rank. */
  @SuppressWarnings("ArrayRecordComponent") // It lives for one exchange.
  record Parts(MemorySegment memory, long[] starts, long[] sizes) {}
}
