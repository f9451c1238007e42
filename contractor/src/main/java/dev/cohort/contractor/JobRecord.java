package dev.cohort.contractor;

import java.util.List;
import java.util.Optional;

/**
 * What is known of a job.
 *
 * @param id its id
 * @param name its contractor's name
 * @param processors how many it needs
 * @param nodes the machines that may run it
 * @param state how far it has come
 * @param status its exit status, once it has ended
 * @param message why it has failed, or what holds it up
 * @param history its steps so far, of which there is at least one
 */
public record JobRecord(
    String id,
    String name,
    int processors,
    List<String> nodes,
    State state,
    int status,
    String message,
    List<Event> history) {
  /** How far a job has come. */
  public enum State {
    /** It waits for processors. */
    QUEUED,
    /** It has been sent to a node that has not yet answered. */
    FORWARDED,
    /** It has processors. */
    RUNNING,
    /** It has ended with status 0. */
    DONE,
    /** It has ended with another status, or could not be run to its end. */
    FAILED,
    /** Its owner has ended it. */
    CANCELLED
  }

  /** Copies the lists. */
  public JobRecord {
    nodes = List.copyOf(nodes);
    history = List.copyOf(history);
  }

  /** Tells whether the job is over. */
  public boolean hasEnded() {
    return state == State.DONE || state == State.FAILED || state == State.CANCELLED;
  }

  /** Returns the latest step of a kind. */
  public Optional<Event> last(Event.Kind kind) {
    return history.reversed().stream().filter(event -> event.kind() == kind).findFirst();
  }

  /** Returns the node on which it is, or has ended. */
  public String node() {
    return history.getLast().node();
  }
}
