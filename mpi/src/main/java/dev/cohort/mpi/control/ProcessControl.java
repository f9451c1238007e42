package dev.cohort.mpi.control;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/** The control of a rank that is a process of some launcher. */
final class ProcessControl implements Control {
  private final Assignment assignment;
  private final Supervisor supervisor;

  ProcessControl(Assignment assignment, Supervisor supervisor) {
    this.assignment = assignment;
    this.supervisor = supervisor;
  }

  @Override
  public String job() {
    return assignment.job();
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
  public int program() {
    return assignment.program();
  }

  @Override
  public Optional<String> parent() {
    Path file = JobFolder.parentIn(assignment.folder());
    try {
      return Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean isOnOneHost() {
    return ranksOnHost() == size();
  }

  @Override
  public int ranksOnHost() {
    return assignment.host().ranks();
  }

  @Override
  public int processors() {
    return assignment.host().processors();
  }

  @Override
  public Path folder() {
    return assignment.folder();
  }

  @Override
  public void put(String key, String value) {
    supervisor.pmi().put(key, value);
  }

  @Override
  public String get(String key) {
    return supervisor.pmi().get(key);
  }

  @Override
  public void barrier() {
    supervisor.pmi().barrier();
  }

  @Override
  public void meet() {
    supervisor.meet();
  }

  @Override
  public void onFailure(Runnable action) {
    // The launcher ends this JVM when another rank fails.
  }

  @Override
  public void onSurvey(Function<Boolean, String> status) {
    supervisor.onSurvey(status);
  }

  @Override
  public void abort(int status, Throwable cause) {
    throw supervisor.abort(status, cause);
  }

  @Override
  public void finish() {
    supervisor.finish();
  }
}
