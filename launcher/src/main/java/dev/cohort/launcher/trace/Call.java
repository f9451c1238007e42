package dev.cohort.launcher.trace;

import dev.cohort.mpi.trace.Entry;
import org.jspecify.annotations.Nullable;

/** A call on a timeline. */
final class Call {
  /** The repeats of a call that never returned. */
  static final int UNFINISHED = 0;

  final Track track;

  final Summary.SiteTotals site;
  final String comm;
  final int peer;
  final int tag;
  final long bytes;
  final int repeats;
  long start;
  long end;

  /** Of the messages that came during the call, the last to have been sent. */
  @Nullable Message awaited;

  Call(Track track, Entry.Call entry, Summary.SiteTotals site, String comm) {
    this.track = track;
    this.site = site;
    this.comm = comm;
    peer = entry.details().peer();
    tag = entry.details().tag();
    bytes = entry.details().bytes();
    repeats = entry.repeats();
    start = entry.start();
    end = entry.end();
  }

  /** Returns how long it was under way before the last of its messages was even sent. */
  long waited() {
    return awaited == null ? 0 : Math.max(0, Math.min(awaited.sent, end) - start);
  }
}
