package dev.cohort.launcher.host;

import dev.cohort.mpi.control.Failure;
import java.util.Map;

/** What a host tells its job. No call waits, and none has a result, so any may cross a network. */
public interface Reports {
  /** The culprit of a failure for which no rank is to blame. */
  int NOBODY = -1;

  /** A rank's JVM is up. This is said again once it has a lifeline, and so hears surveys. */
  void started(int rank);

  /** A rank says what it is doing. */
  void answer(int survey, int rank, String text);

  /** Somebody on the host wants to be shown what all ranks are doing. */
  void inspect();

  /** A rank has begun a run of MPI. */
  void begin(int rank);

  /** All the host's ranks are at a barrier, and have published these values since the last. */
  void arrive(Map<String, String> published);

  /** A rank has finished a run of MPI. */
  void finish(int rank);

  /** A rank has ended. Its status may stand for a signal, unless it is known to have chosen it. */
  void exit(int rank, int status, boolean chosen);

  /** A rank that has ended has left a trace, of which this is the next piece. */
  void trace(int rank, byte[] piece);

  /** The job must end. */
  void fail(int culprit, Failure cause);

  /** A job that a rank spawned has failed, so this one must not end with status 0. */
  void spoil(int status);
}
