package dev.cohort.mpi.control;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/** A rank's line to whatever started it: who am I, where are the others, and how the job ends. */
public interface Control {
  /** Returns the job's name, which is the same on all its ranks and differs between jobs. */
  String job();

  /** Returns this rank's number in the job. */
  int rank();

  /** Returns the number of ranks in the job. */
  int size();

  /** Returns the number of this rank's program among the job's, from 0. */
  int program();

  /** Returns what the process that spawned this job has left for it, if one did. */
  Optional<String> parent();

  /**
   * Tells whether all ranks are known to be on this host, with one {@link #folder}. All ranks get
   * the same answer. If it is false, they may still turn out to be.
   */
  boolean isOnOneHost();

  /** Returns how many of the job's ranks are on this host. */
  int ranksOnHost();

  /** Returns how many processors the job's ranks on this host have between them. */
  int processors();

  /** Tells whether ranks outnumber processors, as this rank sees it. */
  default boolean isCrowded() {
    return ranksOnHost() > processors();
  }

  /**
   * Returns the job's folder on this host, which only the owner can open. It is removed when the
   * job ends, however it ends.
   */
  Path folder();

  /**
   * Publishes a value, which all ranks see after the next {@link #barrier}. A key has at most 40
   * bytes, and is put once.
   */
  void put(String key, String value);

  /** Returns a value that was published before the last {@link #barrier}. */
  String get(String key);

  /** Waits for all ranks of the job. It throws if the job fails meanwhile. */
  void barrier();

  /** A {@link #barrier} that publishes nothing, for a job that {@link #isOnOneHost}. */
  default void meet() {
    barrier();
  }

  /**
   * Registers what to do when another rank of the job fails while this JVM lives on, as it does
   * when ranks are threads. The action runs at once if that has happened already.
   */
  void onFailure(Runnable action);

  /**
   * Registers what tells our launcher what this rank is doing, given whether it wants details. It
   * runs on the thread that notices a killed launcher, so it must not wait for long.
   */
  default void onSurvey(Function<Boolean, String> status) {}

  /**
   * Ends the whole job with an exit status and a cause for the user to read. A process does not
   * return from this; a rank that is a thread does.
   */
  void abort(int status, Throwable cause);

  /** Reports that this rank has ended in good order. */
  void finish();
}
