package dev.cohort.omp.runtime;

/** Ends a program whose result could differ from its serial run's. */
final class Refusal extends Error {
  private static final long serialVersionUID = 1;

  private Refusal(String message) {
    super(message);
  }

  /** Makes one, and ends the calling thread's region with it, even if the program catches it. */
  static Refusal of(String message) {
    Refusal refusal = new Refusal(message);
    Member.current().cancel(refusal);
    return refusal;
  }
}
