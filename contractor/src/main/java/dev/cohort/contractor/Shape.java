package dev.cohort.contractor;

/** How a job's processors lie. */
public enum Shape {
  /** Anywhere on one machine. */
  SCATTERED,
  /** Side by side, and sharing one last-level cache. */
  CACHE,
  /** Side by side in one NUMA domain. */
  NUMA
}
