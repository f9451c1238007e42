package dev.cohort.mpi.control;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/**
 * PMI messages on a Unix socket. One thread may send while another receives.
 *
 * <p>A rank's end polls. An interrupt would close a blocking channel, and a JVM delays its exit by
 * 300 ms while any thread is blocked in a system call.
 */
public final class PmiSocket implements PmiChannel {
  private final SocketChannel channel;
  private final ByteBuffer input = ByteBuffer.allocate(1024).flip();
  private long shortestRead = Pauses.SHORTEST_NANOS;

  /** Wraps a connection, which may be blocking or not. */
  public PmiSocket(SocketChannel channel) {
    this.channel = channel;
  }

  /** Connects. An interrupt only stays set. */
  static PmiSocket connect(Path socket) throws IOException {
    try (var pauses = new Pauses(Pauses.SHORTEST_NANOS)) {
      while (true) {
        try {
          SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
          channel.configureBlocking(false);
          return new PmiSocket(channel);
        } catch (ClosedByInterruptException e) {
          pauses.take();
        }
      }
    }
  }

  /** Has the thread that receives, which calls this, look only ten times a second from now on. */
  void pollRarely() {
    shortestRead = Pauses.LONGEST_NANOS;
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

  /** Moves at least one byte. */
  private void transfer(ByteBuffer buffer, boolean write) throws IOException {
    try (var pauses = new Pauses(write ? Pauses.SHORTEST_NANOS : shortestRead)) {
      int moved;
      while ((moved = write ? channel.write(buffer) : channel.read(buffer)) == 0) {
        pauses.take();
      }
      if (moved < 0) {
        throw new EOFException("the other end closed the connection");
      }
    }
  }
}
