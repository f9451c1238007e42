package dev.cohort.mpi.transport.shm;

import static dev.cohort.mpi.transport.shm.Layout.CHUNK_BYTES;

import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.os.Vendor;
import dev.cohort.mpi.transport.Link;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One sender's chunks for long payloads, which all its lanes share. They are used in turn: writing
 * a chunk is cheapest once it has left the reader's nearest caches.
 */
final class BulkSpace {
  static final long NONE = -1;

  private static final int FEWEST_LOANS = 8;

  /** Beyond this, the reader sets a payload's pace. */
  private static final int LONGEST_BURST = 4 * CHUNK_BYTES;

  /** AMD's string copy is slower into lines that it has than into those that it has not. */
  private static final int LONGEST_PREPARED =
      Vendor.IS_AMD ? LaneWriter.SHORTEST_STREAM : LONGEST_BURST;

  /** A longer loan would leave too few chunks for its two ends to work at once. */
  final int longestLoan;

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
    longestLoan = Math.max(chunks / FEWEST_LOANS, 1) * CHUNK_BYTES;
    until = new long[chunks];
    borrowers = new LaneWriter[chunks];
  }

  /** Lends a chunk until a lane's reader has passed a position. Returns where it is, or NONE. */
  long lend(LaneWriter lane, long position, int bytes) {
    LaneWriter behind = null;
    for (int tried = 0; tried < chunks; tried++) {
      int chunk = next + tried < chunks ? next + tried : next + tried - chunks;
      LaneWriter borrower = borrowers[chunk];
      if ((borrower == null || borrower != behind) && isFree(chunk)) {
        burst = Math.min((hasWaited ? 0 : burst) + bytes, LONGEST_BURST);
        hasWaited = false;
        take(chunk, lane, position, tried + 1);
        return at(chunk);
      }
      behind = borrower;
    }
    return NONE;
  }

  /** Adds the chunk that lies behind the last loan to it, and returns whether that was free. */
  boolean extend() {
    if (next == 0 || !isFree(next)) {
      return false;
    }
    take(next, Objects.requireNonNull(borrowers[next - 1]), until[next - 1], 1);
    return true;
  }

  private boolean isFree(int chunk) {
    LaneWriter borrower = borrowers[chunk];
    return borrower == null ? reserve(chunk) : borrower.hasPassed(until[chunk]);
  }

  private void take(int chunk, LaneWriter lane, long position, int passed) {
    borrowers[chunk] = lane;
    until[chunk] = position;
    prepared = Math.max(prepared - passed * CHUNK_BYTES, 0);
    next = chunk + 1 < chunks ? chunk + 1 : 0;
  }

  /** Takes a few more lines of the next chunks, if those are free; see {@link Link#prepare}. */
  void prepare() {
    hasWaited = true;
    if (prepared >= burst || burst > LONGEST_PREPARED) {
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
