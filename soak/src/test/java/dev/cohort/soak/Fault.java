package dev.cohort.soak;

/** What befalls a run. */
enum Fault {
  NONE(null),
  /** The rank's own thread, again and again. Only a wait for a receive may throw. */
  INTERRUPT("(?s)interrupted before a message came.*Messages.completeRequests"),
  KILL("cohort: rank VICTIM was killed by SIGKILL"),
  STOP_AND_CONTINUE(null),
  STOP_AND_KILL("cohort: rank VICTIM was killed by SIGKILL"),
  /** With no report, as nobody is left to make one. */
  KILL_LAUNCHER("^$"),
  FULL_HEAP("(?s)cohort: rank VICTIM .*(OutOfMemoryError|out of memory)"),
  FULL_SHARED_MEMORY("(?s)cohort: .*(No space left|shared memory|shared heap)"),
  CLOSED_OUTPUT("cohort: cannot write the job's output"),
  CUT_LINK("cohort: .*(lost|cannot reach|cannot start on).* node[12]");

  /** A pattern for the error that may end the job, or null if none may. */
  final String error;

  Fault(String error) {
    this.error = error;
  }
}
