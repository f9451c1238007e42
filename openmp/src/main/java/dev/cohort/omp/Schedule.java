package dev.cohort.omp;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a loop's iterations are dealt to threads: {@code omp_sched_t} with its chunk size.
 *
 * @param kind the way of dealing
 * @param chunk the iterations that a thread takes at once, or 0 for the kind's default
 */
public record Schedule(Kind kind, long chunk) {
  /** The kinds of the {@code schedule} clause. */
  public enum Kind {
    /** In turn. By default each thread has one block. */
    STATIC,
    /** To whichever thread is free. */
    DYNAMIC,
    /** To whichever thread is free, in chunks that shrink to the chunk size. */
    GUIDED,
    /** As the runtime likes, which is {@link #STATIC}. */
    AUTO
  }

  /** Refuses a negative chunk size. */
  public Schedule {
    if (chunk < 0) {
      throw new IllegalArgumentException("a chunk size cannot be " + chunk);
    }
  }

  /** Reads the form of {@code OMP_SCHEDULE}, such as {@code dynamic,4}. */
  public static Schedule parse(String text) {
    Matcher parts =
        Pattern.compile(
                "(?:(?:NON)?MONOTONIC *: *)?(STATIC|DYNAMIC|GUIDED|AUTO)(?: *, *([1-9]\\d{0,17}))?")
            .matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "'" + text + "' is no schedule, such as static, dynamic,4 or guided");
    }
    return new Schedule(
        Kind.valueOf(parts.group(1)), parts.group(2) == null ? 0 : Long.parseLong(parts.group(2)));
  }
}
