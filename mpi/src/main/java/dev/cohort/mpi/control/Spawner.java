package dev.cohort.mpi.control;

import java.util.List;

/** Starts ranks as processes. The launcher provides it, through {@link java.util.ServiceLoader}. */
public interface Spawner {
  /** Runs this JVM's own command as a job of so many ranks, and returns the job's exit status. */
  int relaunch(int ranks) throws InterruptedException;

  /**
   * Starts a job in the background. All failures, even of bad input, come through the handle.
   *
   * @param programs its programs, whose ranks follow each other in one world
   * @param parent what its ranks get from {@link Control#parent}; it may be a secret
   */
  SpawnedJob spawn(List<SpawnedProgram> programs, String parent);
}
