package dev.cohort.omp.cluster;

/** Takes a thread out of a region in which a thread of any node has failed. */
final class Abandoned extends Error {
  private static final long serialVersionUID = 1;

  Abandoned() {
    super("a thread of another node has failed", null, false, false);
  }
}
