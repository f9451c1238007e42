package dev.cohort.mpi.engine;

import dev.cohort.mpi.transport.Address;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Numbers an engine's peers. A forgotten peer gives up its slot but not its index, so a group or a
 * request that outlives it never names another rank.
 */
final class PeerTable {
  private final Engine engine;
  private final Map<Address, Peer> ownJob = new HashMap<>();
  private final Peer forgotten;

  /** A peer's slot is the low bits of its index. */
  private Peer[] slots = new Peer[16];

  private int count;
  private int next;

  PeerTable(Engine engine) {
    this.engine = engine;
    var nobody = new Address("", Envelope.NOBODY);
    forgotten = new Peer(engine, nobody, Envelope.NOBODY, ownWay(nobody));
    forgotten.loss = new Loss("this rank has disconnected from the other job", false);
    Arrays.fill(slots, forgotten);
  }

  Peer get(int index) {
    Peer[] slots = this.slots;
    Peer peer = slots[index & (slots.length - 1)];
    return peer.index == index ? peer : forgotten;
  }

  /** Returns a rank of this job. */
  Peer own(Address address) {
    Peer peer = ownJob.get(address);
    if (peer == null) {
      peer = add(address, ownWay(address));
      ownJob.put(address, peer);
      engine.ownJob[peer.index] = peer;
    }
    return peer;
  }

  private Peer.Way ownWay(Address address) {
    return new Peer.Way(engine.transport, address, engine.creditWindow);
  }

  Peer add(Address address, Peer.Way way) {
    if (count++ == slots.length) {
      Peer[] full = slots;
      slots = new Peer[2 * full.length];
      Arrays.fill(slots, forgotten);
      for (Peer peer : full) {
        slots[slot(peer.index)] = peer;
      }
    }
    while (slots[slot(next)] != forgotten) {
      next = (next + 1) & Integer.MAX_VALUE;
    }
    var peer = new Peer(engine, address, next, way);
    slots[slot(next)] = peer;
    next = (next + 1) & Integer.MAX_VALUE;
    return peer;
  }

  /** Returns the outboxes of the links that are open. */
  List<Outbox> outboxes() {
    return Arrays.stream(slots).map(peer -> peer.openOutbox).filter(Objects::nonNull).toList();
  }

  void forget(Peer peer) {
    slots[slot(peer.index)] = forgotten;
    count--;
  }

  private int slot(int index) {
    return index & (slots.length - 1);
  }
}
