package dev.cohort.mpi.control;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.PrintWriter;
import java.io.Serializable;
import java.io.StringWriter;

/**
 * Why a job ended badly.
 *
 * @param status the job's exit status, which is never 0
 * @param message what the user reads; it names the rank that is to blame
 */
public record Failure(int status, String message) implements Serializable {
  /** {@link RankMain} and its loading of a class, which lie under the program's own frames. */
  private static final String OUR_FRAMES =
      "(\\R\\t+at java\\.base/.*Class\\.forName.*)*\\R\\t+at .*\\.control\\.RankMain\\..*";

  /** Keeps the eight bits of the status that a shell sees, and never lets them mean success. */
  public Failure {
    status = (status & 0xff) == 0 ? 1 : status & 0xff;
  }

  /** Describes a rank's abort: its reason if it was deliberate, and a stack trace otherwise. */
  static Failure of(int rank, int status, Throwable cause) {
    if (cause instanceof MpiException e && e.errorClass() == ErrorClass.PROC_ABORTED) {
      return new Failure(status, "rank " + rank + " aborted: " + e.getMessage());
    }
    StringWriter trace = new StringWriter();
    cause.printStackTrace(new PrintWriter(trace));
    String shown = trace.toString().replaceAll(OUR_FRAMES, "").stripTrailing();
    return new Failure(status, "rank " + rank + " threw " + shown);
  }

  /** Returns the text to print on standard error. */
  public String report() {
    return "cohort: " + message + System.lineSeparator();
  }
}
