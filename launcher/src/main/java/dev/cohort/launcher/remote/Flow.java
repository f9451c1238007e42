package dev.cohort.launcher.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;

/** A stream each way on a wire. A writer waits while the reader is a window of chunks behind. */
final class Flow {
  private static final int WINDOW = 32;
  private static final int CHUNK = 1 << 16;
  private static final byte[] END = {};

  private final BiConsumer<Wire.Kind, byte[]> wire;
  private final BlockingQueue<byte[]> chunks = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(WINDOW);
  private final InputStream in = new Inflow();
  private final OutputStream out = new Outflow();
  private volatile boolean lost;

  Flow(BiConsumer<Wire.Kind, byte[]> wire) {
    this.wire = wire;
  }

  InputStream in() {
    return in;
  }

  OutputStream out() {
    return out;
  }

  /** Takes a chunk from the other end. An empty one ends the stream. */
  void arrived(byte[] chunk) {
    chunks.add(chunk);
  }

  /** Hears that the other end has read a chunk. */
  void taken() {
    room.release();
  }

  /** Lets the reader have what has come, and fails the writer. */
  void lost() {
    lost = true;
    chunks.add(END);
    room.release();
  }

  private final class Inflow extends InputStream {
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private boolean ended;

    @Override
    public int read() throws IOException {
      return fill() ? chunk.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (length > 0 && !fill()) {
        return -1;
      }
      int count = Math.min(length, chunk.remaining());
      chunk.get(bytes, offset, count);
      return count;
    }

    @Override
    public int available() {
      byte[] next = chunks.peek();
      return chunk.remaining() + (next == null ? 0 : next.length);
    }

    private boolean fill() throws IOException {
      if (!ended && !chunk.hasRemaining()) {
        try {
          chunk = ByteBuffer.wrap(chunks.take());
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new InterruptedIOException();
        }
        ended = !chunk.hasRemaining();
        wire.accept(Wire.Kind.TAKEN, END);
      }
      return !ended;
    }
  }

  private final class Outflow extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int from = offset, end = offset + length; from < end; from += CHUNK) {
        room.acquireUninterruptibly();
        if (lost) {
          room.release();
          throw new IOException("the connection is lost");
        }
        wire.accept(Wire.Kind.DATA, Arrays.copyOfRange(bytes, from, Math.min(end, from + CHUNK)));
      }
    }

    @Override
    public void close() {
      wire.accept(Wire.Kind.DATA, END);
    }
  }
}
