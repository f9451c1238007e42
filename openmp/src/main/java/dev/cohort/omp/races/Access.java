package dev.cohort.omp.races;

/**
 * The circumstances of an access.
 *
 * @param team the team, of which only the identity counts
 * @param phase the stretch between two of its barriers
 * @param thread the thread's number
 * @param loop which of the thread's shared loops it is in
 * @param iteration which of the thread's iterations it is in, or 0
 * @param locks a bit for each lock that it holds
 * @param site what it does
 */
record Access(
    Object team, long phase, int thread, long loop, long iteration, long locks, String site) {
  /** Tells whether no barrier lies between two accesses. */
  boolean overlaps(Access other) {
    return team == other.team && phase == other.phase;
  }

  /** Tells whether two accesses are by different threads, or would be under another schedule. */
  boolean isApartFrom(Access other) {
    return thread != other.thread
        || (loop == other.loop
            && iteration != other.iteration
            && iteration != 0
            && other.iteration != 0);
  }
}
