package dev.cohort.mpi.transport.route;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.Link;
import dev.cohort.mpi.transport.Transport;
import dev.cohort.mpi.transport.shm.SharedMemory;
import dev.cohort.mpi.transport.tcp.Card;
import dev.cohort.mpi.transport.tcp.Secret;
import dev.cohort.mpi.transport.tcp.Tcp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A rank's transport to some ranks of other jobs. It has its own shared memory, sockets and secret,
 * so that it can come and go by itself, and gives neither job a way into the other.
 */
public final class Crossing implements Transport {
  private final Router router;
  private final Set<Address> near = new HashSet<>();
  private final Map<Address, Card> cards = new ConcurrentHashMap<>();
  private @Nullable Annex annex;
  private @Nullable Tcp tcp;

  /** Makes one that reaches nobody yet. */
  public Crossing(Router router) {
    this.router = router;
  }

  /** Maps a file that some members share, and by which this rank reaches some of them. */
  public void openMemory(Path file, Address self, List<Address> members, Set<Address> reached) {
    near.addAll(reached);
    annex = new Annex(new SharedMemory(file, self, members), doorbell());
    annex.start();
  }

  /** Gets ready to reach so many other ranks by TCP. */
  public void openSockets(Address self, int ranks) throws IOException {
    tcp = new Tcp(self, ranks, router.settings(), Secret.draw(), doorbell(), this::cardOf, _ -> {});
  }

  /** Starts to listen, and returns what lets a rank in until that stops. */
  public Card listen(boolean loopback) throws IOException {
    return Objects.requireNonNull(tcp).listen(loopback);
  }

  /** Lets nobody else in. */
  public void stopListening() {
    if (tcp != null) {
      tcp.stopListening();
    }
  }

  /** Says how to dial a rank. */
  public void introduce(Address rank, Card card) {
    cards.put(rank, card);
  }

  private Card cardOf(Address rank) {
    Card card = cards.get(rank);
    if (card == null) {
      throw new MpiException(ErrorClass.OTHER, "it has not called");
    }
    return card;
  }

  /** Returns whether frames for a rank go through shared memory. */
  public boolean isNear(Address rank) {
    return near.contains(rank);
  }

  @Override
  public Link connect(Address receiver) {
    return isNear(receiver)
        ? Objects.requireNonNull(annex).transport.connect(receiver)
        : Objects.requireNonNull(tcp).connect(receiver);
  }

  @Override
  public boolean poll(Acceptor acceptor) {
    boolean any = tcp != null && tcp.poll(acceptor);
    if (annex != null) {
      annex.onPoll();
      any |= annex.transport.poll(acceptor);
    }
    return any;
  }

  @Override
  public void rest() {
    if (tcp != null) {
      tcp.rest();
    }
    if (annex != null) {
      annex.rest();
    }
  }

  /** The shared heap is a job's own. */
  @Override
  public boolean sharesMemory(Address rank) {
    return false;
  }

  @Override
  public Doorbell doorbell() {
    return router.doorbell();
  }

  /** Keeps {@link #close} from waiting for peers, and from looking like an end in good order. */
  public void abandon() {
    if (tcp != null) {
      tcp.abandon();
    }
  }

  @Override
  public void close() {
    if (annex != null) {
      annex.close();
    }
    if (tcp != null) {
      tcp.close();
    }
  }
}
