package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Link;
import dev.cohort.mpi.transport.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One rank's connections, one for each peer, which serves both directions. */
public final class Tcp implements Transport {
  /** Up to so many sockets, trying each is quicker than asking a selector. */
  private static final int FEW = 3;

  /** Frames shrink as a job grows, so that a rank's buffers together stay near this size. */
  private static final int ALL_BUFFERS_BYTES = 4 << 20;

  private static final int SHORTEST_LIMIT = 8 << 10;
  private static final long LEAVING_NAP_NANOS = 200_000;

  private final Address self;
  private final Settings settings;
  private final Secret secret;
  private final Doorbell doorbell;
  private final Function<Address, Card> cards;
  private final Consumer<MpiException> onJobBroken;
  private final int longestPayload;
  private final Switchboard switchboard;
  private final SocketLookout lookout;
  private final Selector selector;

  /** Guarded by this. */
  private @Nullable Listener listener;

  private final Map<Address, Connection> connections = new ConcurrentHashMap<>();
  private final List<Connection> open = new ArrayList<>();

  /** Connections that another thread has given a socket or a failure. */
  private final Queue<Connection> news = new ConcurrentLinkedQueue<>();

  /** Guarded by this. */
  private boolean closed;

  private boolean selects;
  private volatile boolean abandoned;

  /**
   * Makes a transport that does not listen yet.
   *
   * @param ranks how many peers to expect
   * @param cards finds a peer's card, on a thread that may wait; it throws if there is none
   * @param onJobBroken hears, within a poll, that a rank of this job is lost
   */
  public Tcp(
      Address self,
      int ranks,
      Settings settings,
      Secret secret,
      Doorbell doorbell,
      Function<Address, Card> cards,
      Consumer<MpiException> onJobBroken)
      throws IOException {
    this.self = self;
    this.settings = settings;
    this.secret = secret;
    this.doorbell = doorbell;
    this.cards = cards;
    this.onJobBroken = onJobBroken;
    longestPayload =
        Integer.highestOneBit(
            Math.clamp(ALL_BUFFERS_BYTES / 2 / ranks, SHORTEST_LIMIT, Frame.LONGEST_PAYLOAD));
    switchboard = new Switchboard(this, self, settings.verbose());
    selector = Selector.open();
    lookout = new SocketLookout(doorbell, this::onDeath);
    lookout.start();
  }

  /**
   * Starts to listen, once, and returns how to reach this rank. Any thread may call it.
   *
   * @param loopback whether the card is for ranks of this host
   */
  public synchronized Card listen(boolean loopback) throws IOException {
    listener =
        new Listener(settings, loopback, secret, Switchboard.nameOf(self), switchboard::answer);
    return listener.card();
  }

  /** Lets no more peers in. Any thread may call it. */
  public synchronized void stopListening() {
    if (listener != null) {
      listener.close();
      listener = null;
    }
  }

  @Override
  public Link connect(Address receiver) {
    Connection connection = connectionWith(receiver);
    if (!connection.isClaimed()) {
      switchboard.call(connection, () -> cards.apply(receiver));
    }
    return connection.writer;
  }

  /** Makes sure that the death of a peer's host is noticed, even if the two never talk. */
  public void watch(Address peer) {
    switchboard.watch(connectionWith(peer), () -> cards.apply(peer));
  }

  Connection connectionWith(Address peer) {
    return connections.computeIfAbsent(
        peer, _ -> new Connection(peer, new FrameWriter(longestPayload, lookout::refresh)));
  }

  boolean offer(Connection connection, SocketChannel channel, @Nullable SocketChannel guard) {
    if (!connection.offer(channel, guard)) {
      return false;
    }
    tell(connection);
    return true;
  }

  void guard(SocketChannel guard, Connection connection) throws IOException {
    lookout.addGuard(guard, connection);
  }

  void onDeath(Connection connection, IOException cause) {
    fail(connection, connection.describeLoss(Sockets.reason(cause)));
  }

  /** Reports, with the next poll, what has kept this rank from a peer. */
  void fail(Connection connection, String why) {
    connection.fail(why);
    tell(connection);
  }

  private void tell(Connection connection) {
    news.add(connection);
    synchronized (this) {
      // The doorbell's memory goes soon after this closes.
      if (!closed) {
        doorbell.ring();
      }
    }
  }

  @Override
  public boolean poll(Acceptor acceptor) {
    lookout.onPoll();
    boolean any = !news.isEmpty();
    if (any) {
      hearNews(acceptor);
    }
    if (selects) {
      select();
    }
    // Backwards, since a connection that ends leaves the list.
    for (int i = open.size() - 1; i >= 0; i--) {
      any |= poll(open.get(i), acceptor);
    }
    return any;
  }

  private boolean poll(Connection connection, Acceptor acceptor) {
    boolean any = connection.writer.stalled && connection.writer.drain();
    try {
      if (!selects || connection.readable) {
        connection.readable = false;
        any |= connection.fill();
      }
    } catch (IOException e) {
      lose(connection, connection.describeLoss(Sockets.reason(e)), acceptor);
      return true;
    }
    if (!connection.reader.hasFrame()) {
      return any;
    }
    if (!connection.deliver()) {
      if (isOwn(connection)) {
        drop(connection);
      } else {
        lose(connection, connection.describeLoss("it has ended or disconnected"), acceptor);
      }
    }
    return true;
  }

  private void select() {
    try {
      selector.selectNow(key -> ((Connection) key.attachment()).readable = true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void hearNews(Acceptor acceptor) {
    for (Connection connection; (connection = news.poll()) != null; ) {
      String failure = connection.failure();
      SocketChannel channel = connection.unopened();
      if (failure != null) {
        lose(connection, failure, acceptor);
      } else if (channel != null) {
        FrameHandler handler = acceptor.accept(connection.peer, connection.reader);
        connection.open(channel, handler);
        open.add(connection);
        try {
          lookout.add(channel, connection.writer);
          updateSelector();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }

  private void updateSelector() throws IOException {
    if (selects || open.size() > FEW) {
      for (Connection connection : open.subList(selects ? open.size() - 1 : 0, open.size())) {
        connection.register(selector);
      }
      selects = true;
    }
  }

  private void lose(Connection connection, String why, Acceptor acceptor) {
    if (drop(connection) && !connection.isLeaving()) {
      var cause = new MpiException(ErrorClass.PROC_ABORTED, "rank " + self.rank() + " " + why);
      if (isOwn(connection)) {
        onJobBroken.accept(cause);
      } else {
        acceptor.onLost(connection.peer, cause);
      }
    }
  }

  /** A rank of this job that has ended keeps its entry, so that nothing dials it. */
  private boolean drop(Connection connection) {
    open.remove(connection);
    if (!isOwn(connection)) {
      connections.remove(connection.peer, connection);
    }
    boolean first = connection.close();
    lookout.refresh();
    return first;
  }

  private boolean isOwn(Connection connection) {
    return connection.peer.job().equals(self.job());
  }

  /** A peer that has ended has read all, and is left out on both sides. */
  @Override
  public long balance() {
    return open.stream().mapToLong(link -> link.writer.frames - link.reader.frames()).sum();
  }

  @Override
  public void rest() {
    lookout.rest();
  }

  /** Sockets are for ranks that share none. */
  @Override
  public boolean sharesMemory(Address rank) {
    return false;
  }

  @Override
  public Doorbell doorbell() {
    return doorbell;
  }

  /**
   * Keeps {@link #close} from waiting for peers, since the job has failed. Any thread may call it.
   */
  public void abandon() {
    abandoned = true;
  }

  /** Waits until the peers have read all that was sent, since closing sooner could lose it. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      stopListening();
    }
    switchboard.close();
    Acceptor nobody = (_, _) -> Connection.DEAF;
    boolean interrupted = false;
    while (!abandoned && !(open.isEmpty() && news.isEmpty())) {
      hearNews(nobody);
      open.removeIf(connection -> !connection.leave() && connection.close());
      if (!poll(nobody)) {
        interrupted |= Thread.interrupted();
        LockSupport.parkNanos(LEAVING_NAP_NANOS);
      }
    }
    connections.values().forEach(Connection::close);
    lookout.close();
    Sockets.closeAll(selector);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
