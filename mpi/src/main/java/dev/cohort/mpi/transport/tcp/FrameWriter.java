package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.os.RawSocket;
import dev.cohort.mpi.transport.Link;
import java.io.IOException;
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
    if (ended) {
      return taken;
    }
    if (end - start >= BATCH_BYTES) {
      drain();
    }
    if (wire == null || end - start >= BATCH_BYTES) {
      return FULL;
    }
    putHeader(Frame.mark(kind, taken), a, b, c);
    int gone = 0;
    if (taken >= Wire.SHORTEST_UNCOPIED
        && payload.suitsSocket()
        && wire.raw() instanceof RawSocket socket) {
      advance(socket.send(memory, start, end - start, true));
      gone = start < end ? 0 : payload.send(position, taken, socket, taken < bytes);
    }
    int rest = Frame.length(taken) - Frame.PAYLOAD - gone;
    makeRoom(end - start + rest);
    if (gone < taken) {
      payload.pack(position + gone, taken - gone, memory, end);
    }
    end += rest;
    return taken;
  }

  private void putHeader(int mark, int a, long b, long c) {
    makeRoom(end - start + Frame.PAYLOAD);
    memory.set(Frame.INT, end, mark);
    memory.set(Frame.INT, end + Frame.A, a);
    memory.set(Frame.LONG, end + Frame.B, b);
    memory.set(Frame.LONG, end + Frame.C, c);
    end += Frame.PAYLOAD;
  }

  /** Sends the last frame. Later ones are dropped. */
  void sayGoodbye() {
    if (!ended) {
      ended = true;
      putHeader(Frame.mark(Frame.GOODBYE, 0), 0, 0, 0);
      drain();
    }
  }

  /** Drops what waits and all later frames, since nobody would read them. */
  void discard() {
    ended = true;
    advance(end - start);
    stalled = false;
  }

  /** Writes as much as the socket takes, and returns whether it took any. */
  boolean drain() {
    if (wire == null || start == end) {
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
    if (stalled != start < end) {
      stalled = start < end;
      onStall.run();
    }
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
  public int shortestPiece() {
    return BATCH_BYTES;
  }

  /** Whatever comes wakes a receiver that does not poll. */
  @Override
  public void nudge() {
    drain();
  }
}
