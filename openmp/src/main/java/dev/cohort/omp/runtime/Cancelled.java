package dev.cohort.omp.runtime;

/** Takes a thread out of a region that is over for it, since another thread has failed. */
final class Cancelled extends Error {
  private static final long serialVersionUID = 1;

  Cancelled() {
    super("another thread of the team has failed", null, false, false);
  }
}
