package dev.cohort.mpi.engine;

import dev.cohort.mpi.transport.Address;
import org.jspecify.annotations.Nullable;

/** Another rank, of any job, or this one. The link to it opens when something is first sent. */
final class Peer {
  /** This peer's number in the engine's table, which is how the layers above name it. */
  final int index;

  final Inbox inbox;
  private final Engine engine;
  final Address address;

  /** The outbox, if the link is open. */
  @Nullable Outbox openOutbox;

  Peer(Engine engine, Address address, int index) {
    this.engine = engine;
    this.address = address;
    this.index = index;
    inbox = new Inbox(engine, this);
  }

  Outbox outbox() {
    if (openOutbox == null) {
      openOutbox =
          new Outbox(
              engine, engine.transport.connect(address), engine.transport.sharesMemory(address));
    }
    return openOutbox;
  }
}
