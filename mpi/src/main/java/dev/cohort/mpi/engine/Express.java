package dev.cohort.mpi.engine;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.transport.Source;
import org.jspecify.annotations.Nullable;

/**
 * Moves a short message on the spot, with no {@link Operation} to set up and complete. It declines
 * whenever anything is unusual, having done nothing, and the caller then starts an operation.
 */
public final class Express {
  /** What a receive returns when it declines. */
  public static final int DECLINED = -1;

  /** The longest message worth trying. */
  public static final int LONGEST = 4096;

  /** Polls for a message that is due. They hold the lock, so they last only microseconds. */
  private static final int POLLS = 32;

  /** Few enough that the application handles one batch while the sender writes the next. */
  private static final int BATCH = 16;

  private final Engine engine;

  private final Span array = new Span();

  Express(Engine engine) {
    this.engine = engine;
  }

  /** Sends a range of a primitive array. Returns false if it declines. */
  public boolean send(
      int peer,
      long envelope,
      int signature,
      Object from,
      long offset,
      int bytes,
      boolean blocking) {
    if (!engine.tryEnter()) {
      return false;
    }
    try {
      array.wrap(from, offset, bytes);
      Outbox outbox = engine.peer(peer).expressOutbox;
      return outbox != null && outbox.sendWhole(envelope, signature, array, 0, bytes, !blocking);
    } finally {
      array.close(0);
      engine.lock.unlock();
    }
  }

  /** Receives into a range of a primitive array. Returns the message's length, or DECLINED. */
  public int receive(int peer, long envelope, int signature, Object into, long offset, int room) {
    if (!engine.tryEnter()) {
      return DECLINED;
    }
    try {
      array.wrap(into, offset, room);
      return receiveLocked(peer, envelope, signature, array, 0, 0, room, null, true);
    } finally {
      array.close(0);
      engine.lock.unlock();
    }
  }

  /** Completes the oldest receives for as long as their messages are next in their lanes. */
  boolean completeOldest() {
    if (!(engine.posted.oldest() instanceof Receive first) || first.source < 0) {
      return false;
    }
    int peer = first.source;
    Inbox inbox = engine.peer(peer).inbox;
    Source source = inbox.source;
    int done = 0;
    long cost = 0;
    while (source != null
        && done < BATCH
        && engine.posted.oldest() instanceof Receive receive
        && receive.source == peer
        && receive.parent == null) {
      int bytes = source.peek(Frames.EAGER, receive.expected, receive.envelope);
      if (bytes < 0 || bytes > receive.capacity) {
        break;
      }
      if (done == 0 && receive.next != null) {
        source.fetchAhead(BATCH);
      }
      engine.posted.remove(receive);
      receive.takeWhole(source.segment(), source.payload(), bytes, engine);
      source.skip(bytes);
      cost += Frames.cost(bytes);
      done++;
    }
    inbox.refund(cost);
    return done > 0;
  }

  /** Sends on behalf of an operation, which holds the lock. Returns false if it declines. */
  public boolean sendLocked(
      int peer, long envelope, int signature, Span from, long position, int bytes) {
    Outbox outbox = engine.peer(peer).expressOutbox;
    return outbox != null && outbox.sendWhole(envelope, signature, from, position, bytes, false);
  }

  /**
   * Receives on behalf of an operation, which holds the lock. Returns the length, or DECLINED.
   *
   * @param due whether the caller has nothing to do but wait for this message
   */
  public int receiveLocked(
      int peer,
      long envelope,
      int signature,
      Span into,
      long position,
      int least,
      int most,
      Receive.@Nullable Consumer consumer,
      boolean due) {
    Inbox inbox = engine.peer(peer).inbox;
    Source source = inbox.source;
    // Anything queued that matches is older, and so comes first.
    if (source == null
        || engine.early.find(peer, envelope) != null
        || engine.posted.find(peer, envelope) != null) {
      return DECLINED;
    }
    int polls = due && !engine.waiting.crowded && engine.isIdle() ? POLLS : 0;
    int bytes;
    while ((bytes = source.peek(Frames.EAGER, signature, envelope)) == Source.NOTHING
        && polls-- > 0) {
      Thread.onSpinWait();
    }
    if (bytes < least || bytes > most) {
      return DECLINED;
    }
    if (consumer != null) {
      consumer.take(0, source.segment(), source.payload(), bytes);
    } else if (bytes > 0) {
      into.unpack(position, bytes, source.segment(), source.payload());
    }
    source.skip(bytes);
    inbox.refund(Frames.cost(bytes));
    return bytes;
  }
}
