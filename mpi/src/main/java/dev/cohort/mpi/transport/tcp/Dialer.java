package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.transport.tcp.Network.Route;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Connects to a {@link Listener} by the best route that works. Routes that look equally good race,
 * and worse ones join in when those have failed or have had a head start.
 */
public final class Dialer {
  /** How long the other host's kernel has to answer. */
  private static final Duration CONNECTING = Duration.ofSeconds(10);

  private static final Duration HEAD_START = Duration.ofMillis(250);

  /** How long a better route that has connected has for its handshake, once another is ready. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private static final long GLANCE_MILLIS = 50;

  /** A listener hangs up on a caller that is slow, or one of very many. */
  private static final int TRIES = 4;

  private final Card card;
  private final String name;
  private final Duration patience;
  private final Selector selector = Selector.open();
  private final List<Attempt> attempts = new ArrayList<>();

  private Dialer(Card card, String name, Duration patience) throws IOException {
    this.card = card;
    this.name = name;
    this.patience = patience;
  }

  /**
   * Returns a connection in blocking mode, both of whose ends have proven that they know the card's
   * secret. An interrupt ends the attempt.
   *
   * @param name whom to ask for
   * @param patience how long a process whose host has answered may take, as when it is stopped
   * @throws IOException with a message that lists the addresses tried
   */
  public static SocketChannel dial(Card card, String name, Duration patience) throws IOException {
    return card.endpoints.size() == 1 && card.endpoints.getFirst().address().isLoopbackAddress()
        ? dial(card, card.endpoints.getFirst().address(), name, patience)
        : dial(card, Network.ofThisHost().routesTo(card.endpoints), name, patience);
  }

  static SocketChannel dial(Card card, InetAddress address, String name, Duration patience)
      throws IOException {
    return dial(card, List.of(new Route(address, 0)), name, patience);
  }

  static SocketChannel dial(Card card, List<Route> routes, String name, Duration patience)
      throws IOException {
    var dialer = new Dialer(card, name, patience);
    try {
      SelectionKey winner = dialer.race(routes);
      winner.cancel();
      return (SocketChannel) winner.channel().configureBlocking(true);
    } finally {
      Sockets.closeAll(dialer.selector);
    }
  }

  private SelectionKey race(List<Route> routes) throws IOException {
    long lastStart = 0;
    while (!Thread.currentThread().isInterrupted()) {
      Attempt best = best();
      if (best != null && best.provenKey != null) {
        return best.provenKey;
      }
      if (attempts.size() < routes.size() && (best == null || isOver(lastStart, HEAD_START))) {
        long cost = routes.get(attempts.size()).cost();
        while (attempts.size() < routes.size() && routes.get(attempts.size()).cost() == cost) {
          attempts.add(new Attempt(routes.get(attempts.size())));
          attempts.getLast().start();
        }
        lastStart = System.nanoTime();
      } else if (best == null) {
        throw failure();
      } else {
        // The time is read first, so that a pause of this process expires nothing that has come.
        long now = System.nanoTime();
        selector.select(key -> ((Attempt) key.attachment()).advance(key), GLANCE_MILLIS);
        attempts.forEach(attempt -> attempt.expire(now));
      }
    }
    throw new InterruptedIOException("interrupted");
  }

  /** Returns the attempt to take or to wait for, or null if all have failed. */
  private @Nullable Attempt best() {
    Attempt pending = null;
    Attempt promising = null;
    for (Attempt attempt : attempts) {
      if (attempt.provenKey != null) {
        boolean wait =
            promising != null
                && promising.route.cost() < attempt.route.cost()
                && !isOver(attempt.since, GRACE);
        return wait ? promising : attempt;
      }
      if (attempt.failure == null) {
        pending = attempt;
        if (promising == null && attempt.handshake != null) {
          promising = attempt;
        }
      }
    }
    return pending;
  }

  private IOException failure() {
    var tried = new StringJoiner(", ", "tried ", "");
    for (Attempt attempt : attempts) {
      tried.add(
          Sockets.describe(attempt.route.address(), card.port) + " (" + attempt.failure + ")");
    }
    var remote = attempts.stream().filter(attempt -> !attempt.route.isToSelf()).toList();
    return !remote.isEmpty() && remote.stream().allMatch(attempt -> attempt.unanswered)
        ? new UnreachableException(tried.toString())
        : new ConnectException(tried.toString());
  }

  private static boolean isOver(long since, Duration time) {
    return System.nanoTime() - since >= time.toNanos();
  }

  private final class Attempt {
    final Route route;
    @Nullable Handshake handshake;
    @Nullable SelectionKey provenKey;
    @Nullable String failure;
    boolean unanswered;

    /** When it started, or was proven. */
    long since;

    private @Nullable SocketChannel channel;
    private int tries;

    Attempt(Route route) {
      this.route = route;
    }

    void start() {
      tries++;
      handshake = null;
      try {
        channel = SocketChannel.open();
        Sockets.prepare(channel);
        channel.connect(new InetSocketAddress(route.address(), card.port));
        since = System.nanoTime();
        advance(channel.register(selector, SelectionKey.OP_CONNECT, this));
      } catch (IOException e) {
        fail(e);
      } catch (UnsupportedAddressTypeException e) {
        fail(new IOException("this host has no IPv6", e));
      }
    }

    void advance(SelectionKey key) {
      var socket = (SocketChannel) key.channel();
      try {
        if (handshake == null) {
          if (socket.finishConnect()) {
            handshake = new Handshake(socket, card.secret, name, true);
            key.interestOps(SelectionKey.OP_READ);
          }
        } else if (handshake.advance()) {
          provenKey = key.interestOps(0);
          since = System.nanoTime();
        }
      } catch (IOException e) {
        fail(e);
      }
    }

    void expire(long now) {
      if (failure == null
          && provenKey == null
          && now - since >= (handshake == null ? CONNECTING : patience).toNanos()) {
        close("no answer");
        unanswered = handshake == null;
      }
    }

    private void fail(IOException cause) {
      close(Sockets.reason(cause));
      unanswered = handshake == null && !(cause instanceof ConnectException);
      if (handshake != null && !(cause instanceof ProtocolException) && tries < TRIES) {
        failure = null;
        start();
      }
    }

    private void close(String why) {
      failure = why;
      if (channel != null) {
        Sockets.close(channel);
      }
    }
  }

  /** Says that not even the kernel of a card's host has answered. */
  static final class UnreachableException extends ConnectException {
    private static final long serialVersionUID = 1;

    UnreachableException(String message) {
      super(message);
    }
  }
}
