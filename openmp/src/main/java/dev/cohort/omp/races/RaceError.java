package dev.cohort.omp.races;

/** Ends a checked program at its first race. */
public final class RaceError extends Error {
  private static final long serialVersionUID = 1;

  RaceError(String message) {
    super(message);
  }
}
