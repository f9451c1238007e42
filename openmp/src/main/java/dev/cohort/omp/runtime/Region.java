package dev.cohort.omp.runtime;

/** The body of a region or task. */
@FunctionalInterface
public interface Region {
  /** Runs the body on one thread. */
  void run(Member member) throws Throwable;
}
