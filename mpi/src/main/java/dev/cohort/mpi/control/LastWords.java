package dev.cohort.mpi.control;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.PrintStream;

/**
 * Ends a rank that has failed even to report its failure. With a full heap, naming a class for the
 * first time throws too, so all that this needs is fetched beforehand.
 */
final class LastWords {
  private final Runtime runtime = Runtime.getRuntime();
  private final PrintStream errors = System.err;
  private final byte[] line;

  LastWords(int rank) {
    String text = "cohort: rank " + rank + " is out of memory: its heap is full (see -Xmx)";
    line = (text + System.lineSeparator()).getBytes(US_ASCII);
    explain(new OutOfMemoryError(), 0); // A rehearsal, which prints nothing.
  }

  /** Says so if a full heap is why the report failed. The launcher then sees an exit. */
  void haltAfter(Throwable obstacle) {
    try {
      explain(obstacle, line.length);
    } finally {
      runtime.halt(1);
    }
  }

  private void explain(Throwable obstacle, int bytes) {
    if (obstacle instanceof OutOfMemoryError) {
      errors.write(line, 0, bytes);
    }
  }
}
