package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Source;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.channels.ReadableByteChannel;

/** Takes frames from a socket, as many with one system call as have come. */
final class FrameReader extends Stream implements Source {
  /** Reads if the next frame is not whole yet. Returns whether any bytes came. */
  boolean fill(ReadableByteChannel channel) throws IOException {
    int wanted = nextLength();
    if (end - start >= wanted) {
      return false;
    }
    if (wanted > Frame.length(Frame.LONGEST_PAYLOAD)) {
      throw new ProtocolException("it sent a frame of " + wanted + " bytes");
    }
    makeRoom(wanted);
    int count = channel.read(buffer.clear().position(end));
    if (count < 0) {
      throw new EOFException("it closed the connection");
    }
    end += count;
    return count > 0;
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
