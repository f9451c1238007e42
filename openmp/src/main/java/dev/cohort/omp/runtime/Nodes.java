package dev.cohort.omp.runtime;

/**
 * What a node's team needs from the other nodes of its region. The defaults are those of a team
 * that has no others. The <i>leader</i> is the node's first thread.
 */
public interface Nodes {
  /** No other nodes. */
  Nodes ALONE = new Nodes() {};

  /** Returns the number of threads on all nodes, given this node's. */
  default int threads(int here) {
    return here;
  }

  /** Returns the leader's number in the whole team. */
  default int firstThread() {
    return 0;
  }

  /** Meets the other nodes. The leader calls it while the node's other threads wait. */
  default void barrier() {}

  /**
   * Begins a barrier that carries values: those of {@code reduction}, {@code lastprivate} and
   * {@code copyprivate}. The leader calls it while the node's other threads wait.
   *
   * @param totals this node's values, which become those of all nodes
   * @return whether this node is to store them in shared scalars
   */
  default boolean reduce(Partials totals) {
    return true;
  }

  /** Ends the barrier that {@link #reduce} began, once the totals are stored. */
  default void reduced() {}

  /** Tells the first of this node's threads to reach a region's nth single whether to run it. */
  default boolean runsSingle(long number) {
    return true;
  }

  /** Returns the counters of the team's nth loop that needs any. Each node asks once. */
  default Share share(long number) {
    return new LocalShare();
  }

  /**
   * Takes a lock on all nodes, for a thread that has it on this one.
   *
   * @param name the String of a {@code critical}, the Integer of an {@code atomic}, or the Long of
   *     a user's lock
   */
  default void acquire(Object name) {}

  /** Is {@link #acquire}, but gives up if another node has the lock. */
  default boolean tryAcquire(Object name) {
    return true;
  }

  /** Undoes {@link #acquire}. */
  default void release(Object name) {}

  /** Does a {@code flush}, for any thread. */
  default void flush() {}

  /** Comes before the runtime reads all of an array, or of one row, to copy it. */
  default void reading(Object array) {}

  /** Comes before the runtime stores totals in an array or row. Tells whether this node is to. */
  default boolean updating(Object array) {
    return true;
  }

  /** Hears of a thread's new threadprivate cell, which may come to hold shared objects. */
  default void keeps(Object cell) {}

  /** Tells the other nodes of this node's first exception. Any thread may call it. */
  default void cancel(Throwable cause) {}
}
