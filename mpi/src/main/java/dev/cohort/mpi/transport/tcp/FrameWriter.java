package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.os.RawSocket;
import dev.cohort.mpi.transport.Link;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts frames into a socket. It takes none until there is one, so none is lost unnoticed. */
final class FrameWriter extends Stream implements Link {
  /** So many nonblocking sends in a row go at once. More are a burst, and go together. */
  private static final int PROMPT_FRAMES = 3;

  /** Beside copying so many bytes, a system call costs little. */
  private static final int BATCH_BYTES = 32 << 10;

  private final int longestPayload;
  private final Runnable onStall;
  private @Nullable Wire wire;
  private boolean ended;
  private int unflushed;

  /** How many frames have been begun. */
  long frames;

  /** What is yet to go of a frame of the stream whose header has gone. All else waits behind it. */
  private int owed;

  /** The bytes that must go before that payload. */
  private int ahead;

  /** Whether bytes wait because the socket had no room. The lookout reads it. */
  volatile boolean stalled;

  FrameWriter(int longestPayload, Runnable onStall) {
    this.longestPayload = longestPayload;
    this.onStall = onStall;
  }

  void open(Wire wire) {
    this.wire = wire;
  }

  @Override
  public int send(int kind, int a, long b, long c, Span payload, long position, long bytes) {
    int taken = (int) Math.min(bytes, longestPayload);
    if (ended && wire != null) {
      return taken;
    }
    if (kind == STREAM && owed > 0) {
      return continueStream(payload, position);
    }
    if (end - start >= BATCH_BYTES) {
      drain();
    }
    // A frame with no payload always fits, or it could hold up the stream that it waits for.
    if (wire == null || (end - start >= BATCH_BYTES && (owed == 0 || bytes > 0))) {
      return FULL;
    }
    RawSocket socket = bytes >= Wire.SHORTEST_UNCOPIED && payload.suitsSocket() ? wire.raw() : null;
    if (socket != null && kind == STREAM) {
      owed =
          (int) Math.min(bytes % Long.BYTES == 0 ? bytes : bytes & -GRAIN, Frame.LONGEST_STREAMED);
      putHeader(Frame.mark(STREAM, owed), 0, 0, 0);
      ahead = end - start;
      return continueStream(payload, position);
    }
    putHeader(Frame.mark(kind, taken), a, b, c);
    int gone = 0;
    if (socket != null && owed == 0) {
      advance(socket.send(memory, start, end - start, true));
      gone = start < end ? 0 : payload.send(position, taken, socket);
    }
    int rest = Frame.length(taken) - Frame.PAYLOAD - gone;
    makeRoom(end - start + rest);
    if (gone < taken) {
      payload.pack(position + gone, taken - gone, memory, end);
    }
    end += rest;
    return taken;
  }

  /** Sends from where the bytes lie, so it takes only what the socket does. */
  private int continueStream(Span payload, long position) {
    RawSocket socket = Objects.requireNonNull(Objects.requireNonNull(wire).raw());
    if (ahead > 0) {
      int count = socket.send(memory, start, ahead, true);
      advance(count);
      ahead -= count;
    }
    int gone = ahead > 0 ? 0 : payload.send(position, owed, socket);
    owed -= gone;
    noteStall();
    return gone > 0 ? gone : FULL;
  }

  private void noteStall() {
    boolean waiting = start < end || owed > 0;
    if (stalled != waiting) {
      stalled = waiting;
      onStall.run();
    }
  }

  private void putHeader(int mark, int a, long b, long c) {
    frames++;
    makeRoom(end - start + Frame.PAYLOAD);
    memory.set(Frame.INT, end, mark);
    memory.set(Frame.INT, end + Frame.A, a);
    memory.set(Frame.LONG, end + Frame.B, b);
    memory.set(Frame.LONG, end + Frame.C, c);
    end += Frame.PAYLOAD;
  }

  /** Sends the last frame, and drops later ones. Returns false if a frame cannot be finished. */
  boolean sayGoodbye() {
    if (owed > 0) {
      return false;
    }
    if (!ended) {
      ended = true;
      putHeader(Frame.mark(Frame.GOODBYE, 0), 0, 0, 0);
      drain();
    }
    return true;
  }

  /** Drops what waits and all later frames, since nobody would read them. */
  void discard() {
    ended = true;
    owed = 0;
    advance(end - start);
    stalled = false;
  }

  /** Writes as much as the socket takes, and returns whether it took any. */
  boolean drain() {
    if (wire == null || start == end || owed > 0) {
      return false;
    }
    int count;
    try {
      count = wire.channel.write(buffer.limit(end).position(start));
    } catch (IOException e) {
      // The reader tells why, after the frames that came before.
      discard();
      return false;
    }
    advance(count);
    noteStall();
    return count > 0;
  }

  @Override
  public void flush() {
    unflushed = 0;
    drain();
  }

  @Override
  public void flushSoon() {
    if (unflushed++ < PROMPT_FRAMES || end - start >= BATCH_BYTES) {
      drain();
    }
  }

  @Override
  public int wholeBytes() {
    return longestPayload;
  }

  @Override
  public int shortestPiece(boolean flat) {
    return flat ? Integer.MAX_VALUE : BATCH_BYTES;
  }

  /** Whatever comes wakes a receiver that does not poll. */
  @Override
  public void nudge() {
    drain();
  }
}
