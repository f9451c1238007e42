package dev.cohort.mpi.control;

import java.nio.file.Path;

/** The control of a rank that our launcher started. */
final class ProcessControl implements Control {
  private final Assignment assignment;
  private final PmiClient pmi;
  private final Lifeline lifeline;

  ProcessControl(Assignment assignment, PmiClient pmi, Lifeline lifeline) {
    this.assignment = assignment;
    this.pmi = pmi;
    this.lifeline = lifeline;
  }

  @Override
  public String job() {
    return pmi.store();
  }

  @Override
  public int rank() {
    return assignment.rank();
  }

  @Override
  public int size() {
    return assignment.size();
  }

  @Override
  public boolean isOnOneHost() {
    return ranksOnHost() == size();
  }

  @Override
  public int ranksOnHost() {
    return assignment.size();
  }

  @Override
  public int processors() {
    return assignment.processors();
  }

  @Override
  public Path sharedMemoryFile() {
    return JobFolder.memoryIn(assignment.folder());
  }

  @Override
  public void put(String key, String value) {
    pmi.put(key, value);
  }

  @Override
  public String get(String key) {
    return pmi.get(key);
  }

  @Override
  public void barrier() {
    pmi.barrier();
  }

  @Override
  public void onFailure(Runnable action) {
    // The launcher ends this JVM when another rank fails.
  }

  @Override
  public void abort(int status, Throwable cause) {
    throw lifeline.abort(status, cause);
  }

  @Override
  public void finish() {
    pmi.finish();
  }
}
