package dev.cohort.mpi.engine;

/**
 * Answers messages that no call of the application receives. They have the tag {@link #TAG}, and
 * their sender wakes this rank if it waits long for an answer.
 */
public interface Service {
  int TAG = -2;

  /** Takes a message out of matching, under the engine's lock. A receive must then be given it. */
  void onRequest(Arrival request, Engine engine);
}
