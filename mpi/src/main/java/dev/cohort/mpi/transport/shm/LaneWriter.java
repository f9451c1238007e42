package dev.cohort.mpi.transport.shm;

import static dev.cohort.mpi.transport.shm.Layout.CHUNK_BYTES;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.os.Vendor;
import dev.cohort.mpi.transport.Link;

/**
 * The sending end of a lane. Short payloads travel in the lane, and long ones in bulk space.
 *
 * <p>A processor that reads a frame of several lines fetches those behind it too. That speeds a
 * stream, but takes from the writer the lines of a frame that is yet to come. So after a pause a
 * frame that the reader does not watch whole has its payload in a chunk, where nothing follows it.
 */
final class LaneWriter extends Lane implements Link {
  /** From here on, a string copy repays its slow start. */
  static final int SHORTEST_STREAM = (Vendor.IS_AMD ? 3 : 2) << 10;

  private static final int LONGEST_INLINE = 4096;
  private static final int LONGEST_LONE = Math.max(LONGEST_WATCHED, 2 * Layout.LINE) - PAYLOAD;
  private static final int SHORTEST_PIECE = 1024;
  private static final int CLEAR_AHEAD = 24 * Layout.LINE;

  /** The reader would take a longer frame's lines back before it was written. */
  private static final int LONGEST_FORESEEN = Vendor.IS_AMD ? 4 * Layout.LINE : SLOT;

  private final BulkSpace bulk;
  private final int longestInline;
  private long knownHead;
  private int lastLength;

  /** Whether this rank has waited, or heard from the reader, since its last frame. */
  private boolean paused;

  /** The slots from the position up to this one have no mark. */
  private long cleared;

  /** The position after the last frame that had its payload in a chunk. */
  private long lastChunk;

  LaneWriter(Mapping memory, Layout layout, int sender, int receiver, BulkSpace bulk) {
    super(memory, layout, layout.lane(sender, receiver), receiver);
    this.bulk = bulk;
    this.longestInline = Math.min(ringBytes / 8, LONGEST_INLINE);
  }

  @Override
  public int send(int kind, int a, long b, long c, Span payload, long from, long bytes) {
    return bytes <= (paused ? Math.min(LONGEST_LONE, longestInline) : longestInline)
        ? sendInline(kind, a, b, c, payload, from, (int) bytes)
        : sendInBulk(kind, a, b, c, payload, from, (int) Math.min(bytes, bulk.longestLoan));
  }

  @Override
  public boolean sendWord(int a, long b, int bytes, long word) {
    long start = claim(0);
    if (start == FULL) {
      return false;
    }
    memory.set(at(start) + PAYLOAD, word);
    publish(start, SLOT, mark(MESSAGE, false, bytes, a), b, bytes);
    return true;
  }

  /** These stores take the frame's lines from the reader's cache while this core goes on. */
  @Override
  public void expectSend() {
    paused = true;
    if (lastLength <= LONGEST_FORESEEN) {
      long end = Math.min(position + lastLength, knownHead + ringBytes);
      for (long line = position; line < end; line += Layout.LINE) {
        memory.set(at(line), 0);
      }
    }
  }

  @Override
  public void flush() {
    peer.announce();
    // A long frame is written without reading its lines, so taking them early would be wasted.
    if (lastLength < SHORTEST_STREAM) {
      clearUpTo(Math.min(position + CLEAR_AHEAD, knownHead + ringBytes));
    }
  }

  @Override
  public void prepare() {
    paused = true;
    long limit = Math.min(position + lastLength + SLOT, cleared + Layout.PREPARED_AT_ONCE);
    if (cleared < limit && hasPassed(limit - ringBytes)) {
      clearUpTo(limit);
    } else {
      bulk.prepare();
    }
  }

  @Override
  public void flushSoon() {
    peer.hint();
  }

  @Override
  public int wholeBytes() {
    return longestInline;
  }

  @Override
  public int shortestPiece(boolean flat) {
    return flat ? CHUNK_BYTES : SHORTEST_PIECE;
  }

  @Override
  public void nudge() {
    peer.ring();
  }

  private int sendInline(int kind, int a, long b, long c, Span payload, long from, int bytes) {
    long start = claim(bytes);
    if (start == FULL) {
      return FULL;
    }
    write(payload, from, bytes, at(start) + PAYLOAD);
    publish(start, (int) (after(start, bytes) - start), mark(kind, false, bytes, a), b, c);
    return bytes;
  }

  private int sendInBulk(int kind, int a, long b, long c, Span payload, long from, int bytes) {
    long start = claim(0);
    if (start == FULL) {
      return FULL;
    }
    long chunk = bulk.lend(this, start + SLOT, bytes);
    if (chunk == BulkSpace.NONE) {
      // Wait for chunks that this receiver holds, but never for another rank's.
      return bytes <= longestInline || hasPassed(lastChunk)
          ? sendInline(kind, a, b, c, payload, from, Math.min(bytes, longestInline))
          : FULL;
    }
    lastChunk = start + SLOT;
    int taken = Math.min(bytes, CHUNK_BYTES);
    while (taken < bytes && bulk.extend()) {
      taken = Math.min(bytes, taken + CHUNK_BYTES);
    }
    write(payload, from, taken, chunk);
    memory.set(at(start) + PAYLOAD, chunk - memory.origin());
    publish(start, SLOT, mark(kind, true, taken, a), b, c);
    return taken;
  }

  private void write(Span payload, long from, int bytes, long to) {
    if (bytes >= SHORTEST_STREAM) {
      payload.stream(from, bytes, memory.segment(), to, true);
    } else if (bytes > Long.BYTES) {
      payload.pack(from, bytes, memory.segment(), to);
    } else if (bytes > 0) {
      memory.set(to, payload.packWord(from, bytes));
    }
  }

  /** Returns the position at which a frame fits in one piece, with a slot to spare, or FULL. */
  private long claim(int bytes) {
    long start = PAYLOAD + bytes <= bytesToEnd() ? position : position + bytesToEnd();
    return hasPassed(after(start, bytes) + SLOT - ringBytes) ? start : FULL;
  }

  private void publish(long start, int length, long mark, long b, long c) {
    long frame = at(start);
    long end = start + length;
    if (cleared <= end) {
      memory.set(at(end), 0);
      cleared = end + SLOT;
    }
    memory.set(frame + B, b);
    memory.set(frame + C, c);
    memory.setRelease(frame, mark);
    if (start != position) {
      memory.setRelease(at(position), WRAP);
    }
    position = end;
    lastLength = length;
    paused = false;
  }

  /** Takes the next lines from the reader's cache, while it is busy with the last frame. */
  private void clearUpTo(long limit) {
    for (; cleared < limit; cleared += SLOT) {
      memory.set(at(cleared), 0);
    }
  }

  /** Returns whether the reader is done with everything before a position. */
  boolean hasPassed(long position) {
    if (knownHead < position) {
      knownHead = memory.getAcquire(head);
    }
    return knownHead >= position;
  }
}
