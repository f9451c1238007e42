package dev.cohort.mpi.transport.shm;

import static dev.cohort.mpi.transport.shm.Layout.CHUNK_BYTES;

import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.transport.Link;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One sender's chunks for long payloads, which all its lanes share. They are used in turn: writing
 * a chunk is cheapest once it has left the reader's nearest caches.
 */
final class BulkSpace {
  static final long NONE = -1;

  /** Beyond this, the reader sets a payload's pace. */
  private static final int LONGEST_PREPARED = 4 * CHUNK_BYTES;

  private final Mapping memory;
  private final long first;

  /** Each chunk is in use until its borrower's reader has passed this position. */
  private final long[] until;

  private final @Nullable LaneWriter[] borrowers;
  private int chunks;
  private int next;

  /** The bytes lent between the last two waits, which is the guess at what comes next. */
  private int burst;

  private boolean hasWaited;

  /** The bytes, from the next chunk on, that this core has taken from their readers' caches. */
  private int prepared;

  BulkSpace(Mapping memory, Layout layout, int rank) {
    this.memory = memory;
    first = memory.origin() + layout.bulk(rank);
    chunks = layout.chunksPerRank;
    until = new long[chunks];
    borrowers = new LaneWriter[chunks];
  }

  /** Lends a chunk until a lane's reader has passed a position. Returns where it is, or NONE. */
  long lend(LaneWriter lane, long position, int bytes) {
    LaneWriter behind = null;
    for (int tried = 0; tried < chunks; tried++) {
      int chunk = next + tried < chunks ? next + tried : next + tried - chunks;
      LaneWriter borrower = borrowers[chunk];
      if (borrower == null
          ? reserve(chunk)
          : borrower != behind && borrower.hasPassed(until[chunk])) {
        borrowers[chunk] = lane;
        until[chunk] = position;
        burst = Math.min((hasWaited ? 0 : burst) + bytes, LONGEST_PREPARED);
        hasWaited = false;
        prepared = Math.max(prepared - (tried + 1) * CHUNK_BYTES, 0);
        next = chunk + 1 < chunks ? chunk + 1 : 0;
        return at(chunk);
      }
      behind = borrower;
    }
    return NONE;
  }

  /** Takes a few more lines of the next chunks, if those are free; see {@link Link#prepare}. */
  void prepare() {
    hasWaited = true;
    if (prepared >= burst) {
      return;
    }
    int chunk = (next + prepared / CHUNK_BYTES) % chunks;
    LaneWriter borrower = borrowers[chunk];
    if (borrower != null && borrower.hasPassed(until[chunk])) {
      for (int line = 0; line < Layout.PREPARED_AT_ONCE; line += Layout.LINE) {
        memory.set(at(chunk) + prepared % CHUNK_BYTES + line, 0);
      }
      prepared += Layout.PREPARED_AT_ONCE;
    }
  }

  private boolean reserve(int chunk) {
    try {
      memory.reserve(at(chunk), CHUNK_BYTES);
      return true;
    } catch (IOException full) {
      // Fewer chunks, or none, only make long messages slower.
      chunks = chunk;
      next = 0;
      return false;
    }
  }

  private long at(int chunk) {
    return first + (long) chunk * CHUNK_BYTES;
  }
}
