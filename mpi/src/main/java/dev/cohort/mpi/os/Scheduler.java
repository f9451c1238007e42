package dev.cohort.mpi.os;

/** Which processor runs the calling thread. */
public interface Scheduler {
  /** Returns the processor's number, or -1 if that is unknown. */
  int processor();

  /**
   * Moves the caller to another of its processors, if this one has more than its share of a crowd
   * and just the crowd wants to run. The caller is left as free to move as it was.
   *
   * @param sharers how many of the crowd's threads are on this processor
   */
  void leaveIfOverfull(int sharers, int crowd);
}
