package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.data.PlainArrays;
import dev.cohort.mpi.os.RawSocket;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Link;
import dev.cohort.mpi.transport.Source;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;

/**
 * Takes frames from a socket, as many with one system call as have come. A long payload whose place
 * is known goes straight there.
 */
final class FrameReader extends Stream implements Source {
  /** While such a payload is due, a read takes so little that most of it stays in the socket. */
  private static final int SHORT_READ = 2048;

  /** How much is left to deliver of a frame of the stream, whose header is gone. */
  private int left;

  private long begun;

  /**
   * Reads if the next frame is not whole yet, and delivers what has come of a part of the stream.
   * Returns whether any bytes came.
   */
  boolean fill(Wire wire, FrameHandler handler) throws IOException {
    if (left > 0) {
      return fillStream(wire, handler);
    }
    if (hasFrame()) {
      return false;
    }
    if (!startsStream()) {
      int wanted = nextLength();
      if (wanted > Frame.length(Frame.LONGEST_PAYLOAD)) {
        throw new ProtocolException("it sent a frame of " + wanted + " bytes");
      }
      boolean pulls = handler.canPull() && wire.raw() != null;
      return read(wire, wanted, pulls ? Math.max(wanted, SHORT_READ) : Integer.MAX_VALUE);
    }
    left = Frame.bytes(mark());
    begun++;
    advance(Frame.PAYLOAD);
    deliverStream(handler);
    return true;
  }

  private boolean startsStream() {
    return end - start >= Frame.PAYLOAD
        && Frame.kind(mark()) == Link.STREAM
        && Frame.bytes(mark()) % Long.BYTES == 0;
  }

  private boolean fillStream(Wire wire, FrameHandler handler) throws IOException {
    RawSocket socket = start == end && handler.canPull() ? wire.raw() : null;
    if (socket != null) {
      int count = handler.pull(socket, left);
      if (count != RawSocket.ENDED) {
        left -= count;
        return count > 0;
      }
    }
    // No further than this frame, so that the next one starts aligned.
    boolean any = read(wire, Math.min(left, Frame.LONGEST_PAYLOAD), left - (end - start));
    deliverStream(handler);
    return any;
  }

  private void deliverStream(FrameHandler handler) {
    int waiting = end - start;
    int bytes = waiting == left || handler.canPull() ? waiting : waiting & -Link.GRAIN;
    if (bytes > 0) {
      left -= bytes;
      handler.onFrame(Link.STREAM, 0, 0, 0, memory, start, bytes);
      advance(bytes);
    }
  }

  private boolean read(Wire wire, int room, int most) throws IOException {
    makeRoom(room);
    int limit = end + Math.min(most, buffer.capacity() - end);
    int count = wire.channel.read(buffer.limit(limit).position(end));
    if (count < 0) {
      throw new EOFException("it closed the connection");
    }
    end += count;
    return count > 0;
  }

  /** Returns how many frames have been delivered whole. */
  long frames() {
    return left > 0 ? begun - 1 : begun;
  }

  boolean hasFrame() {
    return left == 0 && end - start >= nextLength();
  }

  private int nextLength() {
    return end - start < Frame.PAYLOAD ? Frame.PAYLOAD : Frame.length(Frame.bytes(mark()));
  }

  private int mark() {
    return memory.get(Frame.INT, start);
  }

  /** Delivers the frame that is whole. Returns false if it was the sender's goodbye. */
  boolean deliver(FrameHandler handler) {
    int mark = mark();
    if (Frame.kind(mark) == Frame.GOODBYE) {
      return false;
    }
    int a = memory.get(Frame.INT, start + Frame.A);
    long b = memory.get(Frame.LONG, start + Frame.B);
    long c = memory.get(Frame.LONG, start + Frame.C);
    handler.onFrame(Frame.kind(mark), a, b, c, memory, payload(), Frame.bytes(mark));
    skip(Frame.bytes(mark));
    return true;
  }

  /** Looks only at what was read before, since a poll must make its own system call anyway. */
  @Override
  public int peek(int kind, int a, long b) {
    if (!hasFrame()) {
      return OTHER;
    }
    int bytes = Frame.bytes(mark());
    boolean expected =
        Frame.kind(mark()) == kind
            && memory.get(Frame.INT, start + Frame.A) == a
            && memory.get(Frame.LONG, start + Frame.B) == b
            && memory.get(Frame.LONG, start + Frame.C) == bytes;
    return expected ? bytes : OTHER;
  }

  @Override
  public MemorySegment segment() {
    return memory;
  }

  @Override
  public long payload() {
    return (long) start + Frame.PAYLOAD;
  }

  @Override
  public long word() {
    return PlainArrays.wordOf(memory, payload(), Frame.bytes(mark()));
  }

  @Override
  public void fetchAhead(int frames) {}

  @Override
  public void skip(int bytes) {
    begun++;
    advance(Frame.length(bytes));
  }
}
