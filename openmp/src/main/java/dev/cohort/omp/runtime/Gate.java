package dev.cohort.omp.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The words by which a team's threads meet. They lie together, away from all other data, so that a
 * meeting moves one cache line. The counters only grow, so nothing is reset between meetings.
 */
class Gate extends Padding {
  private static final VarHandle ARRIVALS = handle("arrivals");
  private static final VarHandle FINISHES = handle("finishes");
  private static final VarHandle SINGLES = handle("singles");

  /** The regions that were started. Writing it publishes {@link #region}. */
  volatile long forks;

  /** How often a thread has reached the end of a region. */
  volatile long finishes;

  /** How often a thread has reached a barrier, or the leader has opened one. */
  volatile long arrivals;

  /** The {@code single} constructs that some thread has taken. */
  volatile long singles;

  @Nullable Region region;

  private Gate() {}

  /** A class's fields follow its superclass's, so the padding behind needs a subclass. */
  @SuppressWarnings("unused")
  static Gate padded() {
    return new Gate() {
      long q0, q1, q2, q3, q4, q5, q6, q7, q8, q9, q10, q11, q12, q13, q14, q15;
    };
  }

  long arrive() {
    return (long) ARRIVALS.getAndAdd(this, 1L) + 1;
  }

  /**
   * Reads the arrivals, and takes their cache line as a write would, ready for the next arrival.
   */
  long claimArrivals() {
    return (long) ARRIVALS.getAndAdd(this, 0L);
  }

  long finish() {
    return (long) FINISHES.getAndAdd(this, 1L) + 1;
  }

  boolean takeSingle(long number) {
    return singles == number && SINGLES.compareAndSet(this, number, number + 1);
  }

  private static VarHandle handle(String field) {
    try {
      return MethodHandles.lookup().findVarHandle(Gate.class, field, long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(field, e);
    }
  }
}
