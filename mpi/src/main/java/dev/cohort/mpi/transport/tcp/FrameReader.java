package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.os.RawSocket;
import dev.cohort.mpi.transport.FrameHandler;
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

  /** The kind of the frame that comes in pieces, and how much of its payload is left. */
  private int pulledKind;

  private int left;

  /** Reads if the next frame is not whole yet. Returns whether any bytes came. */
  boolean fill(Wire wire, FrameHandler handler) throws IOException {
    if (left > 0) {
      return pull(wire, handler);
    }
    if (hasFrame()) {
      return false;
    }
    int wanted = nextLength();
    if (wanted > Frame.length(Frame.LONGEST_PAYLOAD)) {
      throw new ProtocolException("it sent a frame of " + wanted + " bytes");
    }
    int kind = handler.pulledKind();
    if (kind == 0 || wire.raw() == null) {
      return read(wire, wanted, Integer.MAX_VALUE);
    }
    boolean any = read(wire, wanted, Math.max(wanted, SHORT_READ));
    if (end - start >= Frame.PAYLOAD && !hasFrame()) {
      int bytes = Frame.bytes(mark());
      if (Frame.kind(mark()) == kind && Frame.length(bytes) == Frame.PAYLOAD + bytes) {
        pulledKind = kind;
        left = bytes;
        advance(Frame.PAYLOAD);
        deliverPiece(handler);
        return true;
      }
    }
    return any;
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

  private boolean pull(Wire wire, FrameHandler handler) throws IOException {
    if (handler.pulledKind() == pulledKind && wire.raw() instanceof RawSocket socket) {
      int count = handler.pull(socket, left);
      if (count != RawSocket.ENDED) {
        left -= count;
        return count > 0;
      }
    }
    boolean any = read(wire, SHORT_READ, left);
    deliverPiece(handler);
    return any;
  }

  private void deliverPiece(FrameHandler handler) {
    int bytes = end - start;
    if (bytes > 0) {
      left -= bytes;
      handler.onFrame(pulledKind, 0, 0, 0, memory, start, bytes);
      advance(bytes);
    }
  }

  boolean hasFrame() {
    return end - start >= nextLength();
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
  public void fetchAhead(int frames) {}

  @Override
  public void skip(int bytes) {
    advance(Frame.length(bytes));
  }
}
