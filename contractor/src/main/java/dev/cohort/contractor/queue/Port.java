package dev.cohort.contractor.queue;

/** One connection to a node. It delivers notes in order, until it breaks for good. */
public interface Port {
  /** Sends a note, without waiting. */
  void send(Note note);
}
