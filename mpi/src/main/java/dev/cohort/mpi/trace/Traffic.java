package dev.cohort.mpi.trace;

/** The ways in which data moves between a rank and a peer. */
public enum Traffic {
  MESSAGE,
  COLLECTIVE,
  /** No data: it lets a rank go on, such as a sender that waits for its receive. */
  ANSWER,
  /** Straight into the peer's part of a window. */
  PUT,
  /** Straight out of it. */
  GET
}
