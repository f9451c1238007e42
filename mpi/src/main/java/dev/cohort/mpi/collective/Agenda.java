package dev.cohort.mpi.collective;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;

/** Numbers a communicator's collective calls. The user orders them, so it needs no lock. */
public final class Agenda {
  /** Persistent calls may start in any order, so they are numbered apart, with this bit. */
  private static final int PERSISTENT = 1 << 30;

  /** Stands for the number that is due when a call starts. */
  public static final int NEXT_IN_ORDER = -1;

  private static final int REMEMBERED = 32;

  /** Whether a blocking call is under way. Racy, as it only serves to catch a mistake. */
  private boolean busy;

  /** How many calls so far could have had an {@link Audit}. */
  long auditable;

  private int calls;
  private int persistentCalls;
  private boolean skipped;

  /** The signatures of the last calls, by their numbers. */
  private final int[] recent = new int[REMEMBERED];

  /** Sets the number of the next call. */
  public void skipTo(int number) {
    calls = number;
    skipped = true;
  }

  /** Returns the number of the next call. */
  int next(boolean blocking, int signature) {
    if (busy) {
      throw new MpiException(
          ErrorClass.COMM,
          "another thread is in a collective call on this communicator; give each its own duplicate");
    }
    busy = blocking;
    int number = calls;
    recent[number & (REMEMBERED - 1)] = signature;
    calls = (number + 1) & (PERSISTENT - 1);
    return number;
  }

  /** Returns whether a call's number is its place among the calls, from 0. */
  public boolean isInOrder(int number) {
    return !skipped && !isPersistent(number);
  }

  static boolean isPersistent(int number) {
    return (number & PERSISTENT) != 0;
  }

  /** Returns the number that the next call will have. */
  public int calls() {
    return calls;
  }

  /** Says what this rank has made of a call, to follow the words "this rank". */
  public String recall(int number) {
    int since = calls - number;
    if (!isInOrder(number) || since > REMEMBERED) {
      return "made another call";
    }
    return since <= 0
        ? "has not made that call"
        : "called " + CallStamp.describe(recent[number & (REMEMBERED - 1)]);
  }

  void onBlockingCallDone() {
    busy = false;
  }

  /** Returns the number for all runs of the next persistent call. */
  public int nextPersistent() {
    return (persistentCalls++ & (PERSISTENT - 1)) | PERSISTENT;
  }
}
