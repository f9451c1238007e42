package dev.cohort.mpi.transport.tcp;

import java.io.Closeable;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;

/** What all of the transport's sockets have in common. */
final class Sockets {
  /** The kernel gives up on an idle connection 17 s after the other host's last sign of life. */
  private static final int IDLE_SECONDS = 5;

  private static final int PROBE_SECONDS = 2;
  private static final int PROBES = 6;

  private Sockets() {}

  /** Makes a socket send at once, never block, and notice a dead host. */
  static void prepare(SocketChannel channel) throws IOException {
    channel.configureBlocking(false);
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
    offer(channel, ExtendedSocketOptions.TCP_KEEPIDLE, IDLE_SECONDS);
    offer(channel, ExtendedSocketOptions.TCP_KEEPINTERVAL, PROBE_SECONDS);
    offer(channel, ExtendedSocketOptions.TCP_KEEPCOUNT, PROBES);
  }

  private static void offer(SocketChannel channel, SocketOption<Integer> option, int value)
      throws IOException {
    if (channel.supportedOptions().contains(option)) {
      channel.setOption(option, value);
    }
  }

  static String describe(InetAddress address, int port) {
    String host = address.getHostAddress();
    return (address instanceof Inet6Address ? "[" + host + "]" : host) + ":" + port;
  }

  static String reason(Throwable failure) {
    return failure.getMessage() != null ? failure.getMessage() : failure.toString();
  }

  /** Closes a selector, and the channels that it still serves. */
  static void closeAll(Selector selector) {
    for (SelectionKey key : selector.keys().toArray(new SelectionKey[0])) {
      if (key.isValid()) {
        close(key.channel());
      }
    }
    close(selector);
  }

  /** Tells the peer at once, since a selector keeps a closed socket until it next selects. */
  static void hangUp(SocketChannel channel) {
    close(channel::shutdownOutput);
    close(channel);
  }

  static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // Its descriptor is released all the same.
    }
  }
}
