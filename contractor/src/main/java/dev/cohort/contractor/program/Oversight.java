package dev.cohort.contractor.program;

/**
 * How a job's launcher watches it.
 *
 * @param timeoutMillis how long it may run, or 0
 * @param tagsOutput whether each line of output begins with its rank
 * @param trace the file that gets its picture, or nothing
 */
public record Oversight(long timeoutMillis, boolean tagsOutput, String trace) {
  /** It only runs. */
  public static final Oversight NONE = new Oversight(0, false, "");
}
