package dev.cohort.omp.runtime;

/** Spreads the outermost regions of a thread over several nodes; see {@link Member#lead}. */
public interface Cluster {
  /**
   * Has every node call {@link Member#fork}, and waits for them all.
   *
   * @param threads the value of {@code num_threads}, or 0 if there is none
   * @return the totals of this node's fork, with those of the other nodes merged in
   */
  Partials fork(Member master, int threads, Region region);
}
