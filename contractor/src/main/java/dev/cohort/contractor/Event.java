package dev.cohort.contractor;

import java.time.Instant;
import java.util.List;

/**
 * A step in a job's history.
 *
 * @param time when it was taken, by the clock of the node that noted it
 * @param kind what happened
 * @param node where, or where to
 * @param processors those on which the job started
 * @param detail what else there is to say, or nothing
 */
public record Event(Instant time, Kind kind, String node, List<Integer> processors, String detail) {
  /** What can happen to a job. */
  public enum Kind {
    /** It was submitted, or has come back to wait. */
    QUEUED,
    /** It went to another node. */
    FORWARDED,
    /** It passed over a node that is down, or could never hold it. */
    SKIPPED,
    /** It got its processors. */
    STARTED,
    /** It is over. */
    ENDED
  }

  /** Copies the list. */
  public Event {
    processors = List.copyOf(processors);
  }
}
