package dev.cohort.mpi.transport.route;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Daemon;
import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.Link;
import dev.cohort.mpi.transport.Transport;
import dev.cohort.mpi.transport.shm.SharedMemory;
import dev.cohort.mpi.transport.tcp.Card;
import dev.cohort.mpi.transport.tcp.Secret;
import dev.cohort.mpi.transport.tcp.Settings;
import dev.cohort.mpi.transport.tcp.Tcp;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All of a rank's transports as one: shared memory with its job's ranks on this host, any that were
 * added for other jobs, and TCP for the rest. Until TCP is needed, there is no socket to poll.
 */
public final class Router implements Transport {
  /**
   * A peer that has failed is reported by its launcher, which knows why. That gets a head start.
   */
  private static final long ABORT_DELAY_MILLIS = 1500;

  private final Control control;
  private final Address self;
  private final Hosts hosts;
  private final Settings settings;
  private final SharedMemory memory;
  private final Consumer<MpiException> abort;
  private final List<Annex> annexes = new ArrayList<>();
  private final Map<Address, Card> cards = new ConcurrentHashMap<>();
  private volatile @Nullable Tcp tcp;

  /** Whether there may be more to poll than the job's shared memory. */
  private volatile boolean widened;

  private volatile boolean abandoned;
  private boolean broken;

  Router(
      Control control,
      Hosts hosts,
      Settings settings,
      SharedMemory memory,
      Consumer<MpiException> abort) {
    this.control = control;
    this.self = new Address(control.job(), control.rank());
    this.hosts = hosts;
    this.settings = settings;
    this.memory = memory;
    this.abort = abort;
  }

  /** Returns which ranks of this job share memory. */
  public Hosts hosts() {
    return hosts;
  }

  /** Returns what the user has said about the network. */
  public Settings settings() {
    return settings;
  }

  void listenToJob(Secret secret, boolean loopback) throws IOException {
    control.put(cardKey(self), start(secret).listen(loopback).text());
  }

  /**
   * Returns how a rank of another job reaches this one, and starts to listen if need be. Any thread
   * may call it.
   *
   * @param loopback whether that rank is on this host
   */
  public Card card(boolean loopback) {
    try {
      return tcp().listen(loopback);
    } catch (IOException e) {
      throw new MpiException(ErrorClass.OTHER, "cannot listen: " + e.getMessage(), e);
    }
  }

  /** Says how to reach a rank of another job. Any thread may call it. */
  public void introduce(Address rank, Card card) {
    cards.put(rank, card);
  }

  /**
   * Adds a transport, which this owns until it is removed. It serves the ranks that it {@linkplain
   * Transport#reaches reaches} and to which no link is open yet.
   */
  public void add(Transport transport) {
    transport.doorbell().listen();
    var annex = new Annex(transport, doorbell());
    annexes.add(annex);
    widened = true;
    annex.start();
  }

  /** Closes a transport that was added. Its links and sources must not be used again. */
  public void remove(Transport transport) {
    for (int i = 0; i < annexes.size(); i++) {
      if (annexes.get(i).transport.equals(transport)) {
        annexes.remove(i).close();
        return;
      }
    }
  }

  /** Drops the cards and sockets of another job. Its links must not be used again. */
  public void forget(String job) {
    cards.keySet().removeIf(rank -> rank.job().equals(job));
    if (tcp instanceof Tcp sockets) {
      sockets.forget(job);
    }
  }

  /**
   * Keeps {@link #close} from waiting for peers, since the job has failed. Any thread may call it.
   */
  public void abandon() {
    abandoned = true;
    if (tcp instanceof Tcp sockets) {
      sockets.abandon();
    }
  }

  private synchronized Tcp tcp() {
    try {
      return tcp instanceof Tcp sockets ? sockets : start(Secret.draw());
    } catch (IOException e) {
      throw new MpiException(ErrorClass.OTHER, "cannot use TCP: " + e.getMessage(), e);
    }
  }

  private Tcp start(Secret secret) throws IOException {
    var sockets =
        new Tcp(self, hosts.size(), settings, secret, doorbell(), this::cardOf, this::onJobBroken);
    tcp = sockets;
    widened = true;
    if (abandoned) {
      sockets.abandon();
    }
    return sockets;
  }

  private void onJobBroken(MpiException cause) {
    if (!broken) {
      broken = true;
      new Daemon("cohort-abort", () -> abortSoon(cause)).start();
    }
  }

  private void abortSoon(MpiException cause) {
    try {
      Thread.sleep(ABORT_DELAY_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    abort.accept(cause);
  }

  private Card cardOf(Address rank) {
    if (rank.job().equals(self.job())) {
      return Card.parse(control.get(cardKey(rank)));
    }
    Card card = cards.get(rank);
    if (card == null) {
      throw new MpiException(ErrorClass.OTHER, "its job is not connected");
    }
    return card;
  }

  private static String cardKey(Address rank) {
    return "card-" + rank.rank();
  }

  @Override
  public boolean reaches(Address rank) {
    return true;
  }

  @Override
  public Link connect(Address receiver) {
    if (memory.reaches(receiver)) {
      return memory.connect(receiver);
    }
    for (Annex annex : annexes.reversed()) {
      if (annex.transport.reaches(receiver)) {
        return annex.transport.connect(receiver);
      }
    }
    return tcp().connect(receiver);
  }

  @Override
  public boolean poll(Acceptor acceptor) {
    boolean any = memory.poll(acceptor);
    return widened ? pollOthers(acceptor) | any : any;
  }

  private boolean pollOthers(Acceptor acceptor) {
    boolean any = tcp instanceof Tcp sockets && sockets.poll(acceptor);
    for (int i = 0; i < annexes.size(); i++) {
      Annex annex = annexes.get(i);
      annex.onPoll();
      any |= annex.transport.poll(acceptor);
    }
    return any;
  }

  @Override
  public void rest() {
    if (tcp instanceof Tcp sockets) {
      sockets.rest();
    }
    for (int i = 0; i < annexes.size(); i++) {
      annexes.get(i).rest();
    }
  }

  @Override
  public boolean sharesMemory(Address rank) {
    return memory.sharesMemory(rank);
  }

  @Override
  public Doorbell doorbell() {
    return memory.doorbell();
  }

  @Override
  public void close() {
    if (tcp instanceof Tcp sockets) {
      sockets.close();
    }
    for (Annex annex : annexes) {
      annex.close();
    }
    // Last, since the others ring its doorbell.
    memory.close();
  }
}
