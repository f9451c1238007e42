package dev.cohort.omp.cluster.wire;

import java.util.concurrent.atomic.AtomicLongArray;

/** What a node has counted, for {@code --stats}. */
@SuppressWarnings("EnumOrdinal") // It indexes the counters.
public final class Stats {
  /** The things that are counted. */
  public enum Count {
    PAGES_FETCHED,
    DIFF_BYTES,
    HOME_MOVES,
    LOCK_MESSAGES,
    UPDATE_BYTES,
    BARRIERS
  }

  private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);

  Stats() {}

  public void add(Count what, long amount) {
    counts.addAndGet(what.ordinal(), amount);
  }

  /** Returns the counts, in the order of {@link Count}. */
  public long[] toArray() {
    long[] all = new long[counts.length()];
    for (int i = 0; i < all.length; i++) {
      all[i] = counts.get(i);
    }
    return all;
  }
}
