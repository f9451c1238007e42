package dev.cohort.contractor;

/**
 * What a machine's executive has and does.
 *
 * @param name the machine's name
 * @param problem why it cannot be reached, or nothing if it is up
 * @param processors how many it has for jobs
 * @param free how many of them no job has
 * @param binds whether ranks are bound to them
 * @param running how many jobs run there
 * @param waiting how many jobs, its own and other nodes', wait for its processors
 */
public record NodeStatus(
    String name,
    String problem,
    int processors,
    int free,
    boolean binds,
    int running,
    int waiting) {
  /** Tells whether it could be reached. */
  public boolean isUp() {
    return problem.isEmpty();
  }
}
