package dev.cohort.mpi.engine;

import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Another rank, of any job, or this one. The link to it opens when something is first sent. */
final class Peer {
  /** This peer's number in the engine's table, which is how the layers above name it. */
  final int index;

  final Inbox inbox;
  final Express express;
  final Address address;
  private final Engine engine;
  private final Way way;

  /** The outbox, if the link is open and the peer is not lost. */
  @Nullable Outbox openOutbox;

  private int brokenCommunicators;

  /** Why a rank of another job is out of reach, once it is. */
  @Nullable Loss loss;

  /**
   * How frames get to a peer.
   *
   * @param alias the transport's name for it
   * @param creditWindow the credit with which both sides start
   */
  record Way(Transport transport, Address alias, long creditWindow) {}

  Peer(Engine engine, Address address, int index, Way way) {
    this.engine = engine;
    this.address = address;
    this.index = index;
    this.way = way;
    inbox = new Inbox(engine, this, way.creditWindow);
    express = new Express(engine, index, inbox);
  }

  Outbox outbox() {
    if (openOutbox == null) {
      Transport transport = way.transport;
      openOutbox =
          new Outbox(
              engine,
              transport.connect(way.alias),
              transport.sharesMemory(way.alias),
              way.creditWindow);
      countBroken(0);
    }
    return openOutbox;
  }

  /** Takes note that more or fewer broken communicators have this peer. */
  void countBroken(int change) {
    brokenCommunicators += change;
    express.outbox = brokenCommunicators == 0 ? openOutbox : null;
  }

  /** Drops the link for good. */
  void cutOff(Loss why) {
    loss = why;
    openOutbox = null;
    express.outbox = null;
    inbox.discard();
  }

  /** Returns the sends and receives whose messages are on their way. */
  List<Operation> traffic() {
    List<Operation> operations = new ArrayList<>(inbox.receives());
    if (openOutbox != null) {
      operations.addAll(openOutbox.sends());
    }
    return operations;
  }
}
