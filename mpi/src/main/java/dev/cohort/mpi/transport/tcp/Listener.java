package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.control.HostName;
import dev.cohort.mpi.transport.Daemon;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Accepts connections on a thread of its own, and passes on those that know its secret. */
public final class Listener implements AutoCloseable {
  /** How long a caller has for its handshake. One that was only paused dials again. */
  private static final Duration HANDSHAKE = Duration.ofSeconds(5);

  /** With so many handshakes under way, the oldest makes room if it has had a short while. */
  private static final int MOST_CALLERS = 256;

  private static final Duration SHORT_WHILE = Duration.ofMillis(250);
  private static final Duration PAUSE = Duration.ofMillis(5);

  /** Their pauses outlast any handshake, so strangers alone cannot cause so many. */
  private static final long MOST_FAILURES = HANDSHAKE.multipliedBy(2).dividedBy(PAUSE);

  private static final int BACKLOG = 4096;

  private record Caller(Handshake handshake, long since) {}

  private final Secret secret;
  private final String name;
  private final Consumer<SocketChannel> onCall;
  private final Card card;
  private final Selector selector = Selector.open();
  private final SequencedMap<SelectionKey, Caller> callers = new LinkedHashMap<>();
  private final Daemon thread = new Daemon("cohort-listener", this::serve);
  private int failures;
  private volatile boolean closed;

  /**
   * Starts to listen.
   *
   * @param loopback whether all callers are on this host; chosen interfaces override it
   * @param name whom callers must ask for
   * @param onCall takes over each proven connection, in blocking mode; it must not wait
   */
  public Listener(
      Settings settings,
      boolean loopback,
      Secret secret,
      String name,
      Consumer<SocketChannel> onCall)
      throws IOException {
    this.secret = secret;
    this.name = name;
    this.onCall = onCall;
    try {
      card = listen(settings, loopback);
    } catch (IOException | RuntimeException e) {
      Sockets.closeAll(selector);
      throw e;
    }
    thread.start();
  }

  /** Returns how to reach this listener. */
  public Card card() {
    return card;
  }

  private Card listen(Settings settings, boolean loopback) throws IOException {
    List<Endpoint> endpoints;
    List<InetAddress> addresses = new ArrayList<>();
    if (loopback && settings.interfaces().isEmpty()) {
      addresses.add(InetAddress.getLoopbackAddress());
      endpoints = List.of(new Endpoint(addresses.getFirst(), 1));
    } else {
      Network network = Network.ofThisHost();
      endpoints = network.endpoints(settings.interfaces());
      if (settings.interfaces().isEmpty()) {
        addresses.add(new InetSocketAddress(0).getAddress());
      } else {
        for (Endpoint endpoint : endpoints) {
          addresses.addAll(network.withScopes(endpoint.address()));
        }
      }
    }
    return new Card(HostName.get(), bindWithin(settings, addresses), secret, endpoints);
  }

  private int bindWithin(Settings settings, List<InetAddress> addresses) throws IOException {
    // A port that the system picks for one address may be taken on the next, so that is retried.
    int tries = settings.firstPort() == 0 ? 16 : settings.lastPort() - settings.firstPort() + 1;
    for (int tried = 1; ; tried++) {
      try {
        return bind(addresses, Math.min(settings.firstPort() + tried - 1, settings.lastPort()));
      } catch (BindException e) {
        if (tried == tries) {
          throw settings.firstPort() == 0
              ? e
              : new BindException(
                  "none of --ports %d-%d is free (%s), and each rank of a host needs one"
                      .formatted(settings.firstPort(), settings.lastPort(), e.getMessage()));
        }
      }
    }
  }

  private int bind(List<InetAddress> addresses, int port) throws IOException {
    List<ServerSocketChannel> servers = new ArrayList<>();
    try {
      for (InetAddress address : addresses) {
        servers.add(ServerSocketChannel.open());
        servers.getLast().bind(new InetSocketAddress(address, port), BACKLOG);
        port = servers.getLast().socket().getLocalPort();
      }
      for (ServerSocketChannel server : servers) {
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      }
      return port;
    } catch (IOException e) {
      servers.forEach(Sockets::close);
      throw e;
    }
  }

  private void serve() {
    try {
      while (!closed) {
        selector.select(this::onReady, callers.isEmpty() ? 0 : SHORT_WHILE.toMillis());
        while (dropOldestAfter(HANDSHAKE)) {}
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Sockets.closeAll(selector);
    }
  }

  private void onReady(SelectionKey key) {
    if (key.channel() instanceof ServerSocketChannel server) {
      boolean room = callers.size() < MOST_CALLERS || dropOldestAfter(SHORT_WHILE);
      if (!room || !accept(server)) {
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    } else {
      hear(key, callers.get(key));
    }
  }

  /**
   * Returns false if the system lacks something, such as a descriptor. If that lasts, this stops
   * listening, so that callers fail and do not wait for ever.
   */
  private boolean accept(ServerSocketChannel server) {
    SocketChannel channel = null;
    try {
      channel = server.accept();
      if (channel != null) {
        Sockets.prepare(channel);
        var caller = new Caller(new Handshake(channel, secret, name, false), System.nanoTime());
        callers.put(channel.register(selector, SelectionKey.OP_READ), caller);
      }
      failures = 0;
      return true;
    } catch (IOException e) {
      if (channel != null) {
        Sockets.close(channel);
      } else if (++failures > MOST_FAILURES) {
        throw new UncheckedIOException("cannot accept connections", e);
      }
      return false;
    }
  }

  /** A caller may have been dropped since it was selected. */
  private void hear(SelectionKey key, @Nullable Caller caller) {
    var channel = (SocketChannel) key.channel();
    try {
      if (caller != null && caller.handshake().advance()) {
        callers.remove(key);
        key.cancel();
        channel.configureBlocking(true);
        onCall.accept(channel);
      }
    } catch (IOException stranger) {
      callers.remove(key);
      Sockets.close(channel);
    }
  }

  private boolean dropOldestAfter(Duration age) {
    if (callers.isEmpty()
        || System.nanoTime() - callers.firstEntry().getValue().since() < age.toNanos()) {
      return false;
    }
    Sockets.close(callers.pollFirstEntry().getKey().channel());
    return true;
  }

  /** Stops listening. Connections that were passed on stay open. */
  @Override
  public void close() {
    closed = true;
    selector.wakeup();
    thread.join();
  }
}
