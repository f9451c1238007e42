package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.control.HostName;
import dev.cohort.mpi.transport.Address;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sets up a rank's connections, on threads that may wait for a peer as long as its host lives.
 * After the {@link Handshake}, the dialer says who it is. Both sides may dial at once, so the lower
 * of the two then says whether to use the socket.
 *
 * <p>Between hosts, a second socket carries nothing and guards the first. The kernel sends
 * keep-alive probes only on an idle socket, and its time limit for a busy one cannot tell a dead
 * host from a process that does not read.
 */
final class Switchboard implements AutoCloseable {
  /**
   * A rank that is stopped answers when it goes on, and its kernel shows meanwhile that it lives.
   */
  private static final Duration PATIENCE = Duration.ofDays(365);

  /** A short job needs no watch, and most others have a connection by then. */
  private static final Duration BEFORE_WATCH = Duration.ofSeconds(5);

  private final Tcp tcp;
  private final Address self;
  private final boolean verbose;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("cohort-connect").factory());

  Switchboard(Tcp tcp, Address self, boolean verbose) {
    this.tcp = tcp;
    this.self = self;
    this.verbose = verbose;
  }

  /** Returns whom a caller must ask for to get a rank. */
  static String nameOf(Address rank) {
    return rank.job() + "/" + rank.rank();
  }

  /** Starts to dial a peer. */
  void call(Connection connection, Supplier<Card> card) {
    threads.execute(
        () -> {
          try {
            dial(connection, card.get());
          } catch (IOException | RuntimeException | Error e) {
            onUnreachable(connection, e);
          }
        });
  }

  private void dial(Connection connection, Card card) throws IOException {
    connection.host = card.host();
    String name = nameOf(connection.peer);
    SocketChannel channel = Dialer.dial(card, name, PATIENCE);
    SocketChannel guard = null;
    boolean used = false;
    try {
      InetAddress address = channel.socket().getInetAddress();
      if (!address.isLoopbackAddress()) {
        guard = Dialer.dial(card, address, name, PATIENCE);
        post(guard, connection);
      }
      introduce(channel, false);
      used = settle(connection, channel, guard);
    } finally {
      if (!used) {
        Sockets.close(channel);
        if (guard != null) {
          Sockets.hangUp(guard);
        }
      }
    }
  }

  /** Starts, after a while, to guard against the death of a peer's host, with no connection. */
  void watch(Connection connection, Supplier<Card> cards) {
    threads.execute(
        () -> {
          SocketChannel guard = null;
          try {
            Thread.sleep(BEFORE_WATCH);
            if (!connection.isClaimed()) {
              Card card = cards.get();
              connection.host = card.host();
              guard = Dialer.dial(card, nameOf(connection.peer), PATIENCE);
              post(guard, connection);
            }
          } catch (Dialer.UnreachableException e) {
            onUnreachable(connection, e);
          } catch (IOException | InterruptedException | RuntimeException e) {
            // The host lives, and the peer or this rank has ended.
            if (guard != null) {
              Sockets.close(guard);
            }
          }
        });
  }

  private void onUnreachable(Connection connection, Throwable cause) {
    if (!connection.isClaimed()) {
      tcp.fail(connection, "cannot reach " + connection + ": " + Sockets.reason(cause));
    }
  }

  private void post(SocketChannel guard, Connection connection) throws IOException {
    introduce(guard, true);
    readVerdict(guard);
    tcp.guard(guard, connection);
  }

  private void introduce(SocketChannel channel, boolean asGuard) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    out.writeUTF(self.job());
    out.writeInt(self.rank());
    out.writeUTF(HostName.get());
    out.writeBoolean(asGuard);
    bytes.writeTo(channel.socket().getOutputStream());
  }

  /** Starts to hear out a caller that has proven itself. */
  void answer(SocketChannel channel) {
    try {
      threads.execute(
          () -> {
            if (!hear(channel)) {
              Sockets.close(channel);
            }
          });
    } catch (RejectedExecutionException closed) {
      Sockets.close(channel);
    }
  }

  private boolean hear(SocketChannel channel) {
    try {
      var in = new DataInputStream(channel.socket().getInputStream());
      Connection connection = tcp.connectionWith(new Address(in.readUTF(), in.readInt()));
      connection.host = in.readUTF();
      if (!in.readBoolean()) {
        return settle(connection, channel, null);
      }
      writeVerdict(channel, true);
      tcp.guard(channel, connection);
      return true;
    } catch (IOException | IllegalStateException e) {
      // The caller has taken a better route, or will report its failure, or this rank has ended.
      return false;
    }
  }

  /** Agrees with the peer whether to use a socket, and returns whether it is in use. */
  private boolean settle(
      Connection connection, SocketChannel channel, @Nullable SocketChannel guard)
      throws IOException {
    boolean decides = nameOf(self).compareTo(nameOf(connection.peer)) < 0;
    boolean chosen = decides ? connection.claim() : readVerdict(channel);
    try {
      if (decides) {
        writeVerdict(channel, chosen);
      }
      if (!chosen) {
        return false;
      }
      channel.configureBlocking(false);
    } catch (IOException e) {
      if (chosen) {
        tcp.onDeath(connection, e);
      }
      throw e;
    }
    if (verbose) {
      report(connection, channel.socket());
    }
    return tcp.offer(connection, channel, guard);
  }

  private static void writeVerdict(SocketChannel channel, boolean use) throws IOException {
    new DataOutputStream(channel.socket().getOutputStream()).writeBoolean(use);
  }

  private static boolean readVerdict(SocketChannel channel) throws IOException {
    return new DataInputStream(channel.socket().getInputStream()).readBoolean();
  }

  private void report(Connection connection, Socket socket) {
    System.err.println(
        "cohort: rank %d reaches %s by TCP, from %s to %s"
            .formatted(
                self.rank(),
                connection,
                Sockets.describe(socket.getLocalAddress(), socket.getLocalPort()),
                Sockets.describe(socket.getInetAddress(), socket.getPort())));
  }

  /** Ends the calls that are under way. */
  @Override
  public void close() {
    threads.shutdownNow();
  }
}
