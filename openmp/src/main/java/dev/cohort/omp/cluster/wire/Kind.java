package dev.cohort.omp.cluster.wire;

/** The kinds of message between nodes. */
public enum Kind {
  /** The answer to a message that asks for one. */
  REPLY(false),
  /** The master's answer to a wait, with what the nodes have released meanwhile. */
  GRANT(false),
  /** A node's part in a fork, a barrier or a join. */
  MEETING(false),
  /** A node's updates under {@code critical}, sent early since a distributed lock is needed. */
  TALLY(false),
  /** Asks a home for pages. */
  FETCH(true),
  /** Changes pages at their home. */
  DIFFS(true),
  /** Tells a home to stop sending pages that are not read. */
  UNSUBSCRIBE(true),
  /** Asks the master for a lock, a turn or a number, or gives one back. */
  MANAGE(true),
  /** What a worker has printed. */
  OUTPUT(true);

  /** Whether its receiver must first have come as far as its sender. */
  final boolean timed;

  Kind(boolean timed) {
    this.timed = timed;
  }
}
