package dev.cohort.mpi;

import dev.cohort.mpi.dynamic.Doorway;
import dev.cohort.mpi.dynamic.Relations;

/**
 * A place at which a rank takes calls from other jobs. Callers wait in turn until it {@linkplain
 * Processes#accept accepts} them. It closes at the latest when its rank ends.
 */
public final class Port implements AutoCloseable {
  final Relations relations;
  final Doorway doorway;

  Port(Relations relations, boolean loopback) {
    this.relations = relations;
    doorway = relations.openDoorway(loopback);
  }

  /**
   * Returns the word with which a job {@linkplain Processes#connect connects}. It holds the port's
   * secret, so keep it out of command lines and of files that others can read.
   */
  public String name() {
    return doorway.name();
  }

  /**
   * Takes no more calls: {@code MPI_Close_port}. An accept that waits, and the callers that do, get
   * an error. Jobs that are connected stay so.
   */
  @Override
  public void close() {
    relations.closeDoorway(doorway);
  }
}
