package dev.cohort.launcher.trace;

import dev.cohort.mpi.trace.Entry;
import dev.cohort.mpi.trace.Traffic;
import org.jspecify.annotations.Nullable;

/** A message on a timeline. */
final class Message {
  static final long NEVER = Long.MAX_VALUE;

  final int from;
  final int to;
  final long number;
  final Traffic kind;
  final int tag;
  final long bytes;
  long sent;
  long received = NEVER;

  /** The calls that were under way at its two ends, unless it moved in the background. */
  @Nullable Call sender;

  @Nullable Call receiver;

  /** What the sender's call had awaited when it sent this. */
  @Nullable Message after;

  Message(int from, Entry.Sent entry) {
    this.from = from;
    to = entry.rank();
    number = entry.number();
    kind = entry.kind();
    tag = entry.tag();
    bytes = entry.bytes();
    sent = entry.time();
  }

  /** Returns whether its tag is the user's. */
  boolean hasTag() {
    return kind == Traffic.MESSAGE && tag >= 0;
  }
}
