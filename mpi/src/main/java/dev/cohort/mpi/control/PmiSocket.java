package dev.cohort.mpi.control;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * PMI messages on a Unix socket. One thread may send while another receives.
 *
 * <p>A rank's end polls. An interrupt would close a blocking channel, and a JVM delays its exit by
 * 300 ms while any thread is blocked in a system call.
 */
public final class PmiSocket implements PmiChannel {
  private static final long SHORTEST_PAUSE_NANOS = 50_000;
  private static final long LONGEST_PAUSE_NANOS = 100_000_000;

  private final SocketChannel channel;
  private final ByteBuffer input = ByteBuffer.allocate(1024).flip();
  private long shortestRead = SHORTEST_PAUSE_NANOS;

  /** Wraps a connection, which may be blocking or not. */
  public PmiSocket(SocketChannel channel) {
    this.channel = channel;
  }

  static PmiSocket connect(Path socket) throws IOException {
    boolean interrupted = Thread.interrupted();
    try {
      SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
      channel.configureBlocking(false);
      return new PmiSocket(channel);
    } finally {
      restore(interrupted);
    }
  }

  /** Has the thread that receives, which calls this, look only ten times a second from now on. */
  void pollRarely() {
    shortestRead = LONGEST_PAUSE_NANOS;
  }

  @Override
  public synchronized void send(PmiMessage message) throws IOException {
    ByteBuffer output = ByteBuffer.wrap((message.line() + "\n").getBytes(US_ASCII));
    while (output.hasRemaining()) {
      transfer(output, true);
    }
  }

  @Override
  public PmiMessage receive() throws IOException {
    StringBuilder line = new StringBuilder();
    while (true) {
      if (!input.hasRemaining()) {
        transfer(input.clear(), false);
        input.flip();
      }
      char next = (char) input.get();
      if (next == '\n') {
        return new PmiMessage(line.toString());
      }
      line.append(next);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** Moves at least one byte. The pauses grow with the wait, so they add little to it. */
  private void transfer(ByteBuffer buffer, boolean write) throws IOException {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      int moved;
      while ((moved = write ? channel.write(buffer) : channel.read(buffer)) == 0) {
        interrupted |= Thread.interrupted();
        long waited = System.nanoTime() - start;
        long shortest = write ? SHORTEST_PAUSE_NANOS : shortestRead;
        LockSupport.parkNanos(Math.clamp(waited / 8, shortest, LONGEST_PAUSE_NANOS));
      }
      if (moved < 0) {
        throw new EOFException("the other end closed the connection");
      }
    } finally {
      restore(interrupted);
    }
  }

  private static void restore(boolean interrupted) {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
