package dev.cohort.mpi.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an engine has unfinished, at one moment.
 *
 * @param waits the parked threads, each with the messages that its operation lacks
 * @param unattended the messages of operations for which no thread waits
 * @param unreceived the messages that have come and that no receive has matched, oldest first
 */
public record Inspection(
    long moves,
    long balance,
    boolean backlog,
    Map<Thread, List<Item>> waits,
    List<Item> unattended,
    List<Item> unreceived) {
  /** Another job may send for ever. */
  private static final int MOST_PASSES = 1 << 20;

  /**
   * A message, or a request for one.
   *
   * @param peer the other rank's index, or {@link Envelope#ANY}
   */
  public record Item(boolean outgoing, int peer, long envelope, int signature, long bytes) {
    /** Returns the id on which the receiver has the communicator. */
    public int communicator() {
      return Envelope.communicator(envelope);
    }

    /** Returns whether this is in the lane of the user's own calls. */
    public boolean isUsers() {
      return (Envelope.context(envelope) & -2) == communicator();
    }

    public boolean isCollective() {
      return Envelope.isCollective(envelope);
    }

    /** Returns the tag, or the number of the collective call. */
    public int tag() {
      return Envelope.tag(envelope);
    }
  }

  /**
   * Inspects an engine, or returns null if a thread is working in it.
   *
   * @param itemized whether the messages are wanted, which may be many
   */
  public static @Nullable Inspection of(Engine engine, boolean itemized) {
    if (engine.tryHold() == null) {
      return null;
    }
    try {
      return ofLocked(engine, itemized);
    } finally {
      engine.lock.unlock();
    }
  }

  /**
   * Takes in all that has come, and inspects the engine unless nothing is unfinished.
   *
   * @param busy the id of a communicator whose messages are still expected
   */
  public static @Nullable Inspection ofLeftovers(Engine engine, int busy) {
    engine.enter();
    try {
      int passes = 0;
      while (passes < MOST_PASSES && engine.progress()) {
        passes++;
      }
      boolean clean = engine.early.hasOnly(busy) && engine.posted.hasOnly(busy) && engine.isIdle();
      return clean && engine.claimed.isEmpty() ? null : ofLocked(engine, true);
    } finally {
      engine.lock.unlock();
    }
  }

  /** Returns whether a thread is parked. It takes no lock, so that a busy rank is not slowed. */
  public static boolean seemsToWait(Engine engine) {
    return engine.waiting.anyParked();
  }

  private static Inspection ofLocked(Engine engine, boolean itemized) {
    engine.progress();
    Map<Thread, List<Item>> waits = new HashMap<>();
    for (Operation operation : engine.waiting.parked()) {
      if (!operation.isDone()) {
        waits.put(operation.sleeper, new ArrayList<>());
      }
    }
    List<Item> unattended = new ArrayList<>();
    List<Item> unreceived = new ArrayList<>();
    if (itemized) {
      for (Matchable posted : engine.posted.select(_ -> true)) {
        int signature = posted instanceof Receive receive ? receive.expected : 0;
        waits
            .getOrDefault(sleeperOn(posted), unattended)
            .add(new Item(false, posted.source, posted.envelope, signature, 0));
      }
      for (Outbox outbox : engine.peers.outboxes()) {
        for (Send send : outbox.sends()) {
          waits
              .getOrDefault(sleeperOn(send), unattended)
              .add(new Item(true, send.destination, send.envelope, send.signature, send.length));
        }
      }
      List<Matchable> early = new ArrayList<>(engine.early.select(_ -> true));
      early.addAll(engine.claimed);
      early.sort((a, b) -> Long.compare(a.order, b.order));
      for (Matchable m : early) {
        unreceived.add(new Item(false, m.source, m.envelope, m.signature, m.length));
      }
    }
    return new Inspection(
        engine.moves,
        engine.transport.balance(),
        engine.hasBacklog(),
        Collections.unmodifiableMap(waits),
        unattended,
        unreceived);
  }

  private static @Nullable Thread sleeperOn(Operation part) {
    for (Operation whole = part; whole != null; whole = whole.parent) {
      if (whole.sleeper != null) {
        return whole.sleeper;
      }
    }
    return null;
  }
}
