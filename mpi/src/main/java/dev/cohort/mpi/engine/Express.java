package dev.cohort.mpi.engine;

import dev.cohort.mpi.data.PlainArrays;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.transport.Source;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves a short message on the spot, with no {@link Operation} to set up and complete. It declines
 * whenever anything is unusual, having done nothing, and the caller then starts an operation.
 */
public final class Express {
  /** What a receive returns when it declines. */
  public static final int DECLINED = Source.OTHER;

  /** Likewise, if the only reason is that no message has come. */
  public static final int TOO_EARLY = Source.NOTHING;

  /** The longest message worth trying. */
  public static final int LONGEST = 4096;

  /** Polls for a message that is due. They hold the lock, so they last only microseconds. */
  private static final int POLLS = 32;

  /** In a crowd, a call tries again after each of so many yields. */
  private static final int TURNS = 16;

  /** Few enough that the application handles one batch while the sender writes the next. */
  private static final int BATCH = 32;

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
    if (!enter()) {
      return false;
    }
    try {
      if (bytes <= Long.BYTES
          && sendWordLocked(
              peer,
              envelope,
              signature,
              PlainArrays.wordOf(from, offset, bytes),
              bytes,
              !blocking)) {
        return true;
      }
      return sendArray(peer, envelope, signature, from, offset, bytes, blocking);
    } finally {
      leave();
    }
  }

  private boolean sendArray(
      int peer,
      long envelope,
      int signature,
      Object from,
      long offset,
      int bytes,
      boolean blocking) {
    Outbox outbox = engine.peer(peer).expressOutbox;
    array.wrap(from, offset, bytes);
    try {
      return outbox != null && outbox.sendWhole(envelope, signature, array, 0, bytes, !blocking);
    } finally {
      array.close(0);
    }
  }

  /** Receives into a range of a primitive array. Returns the length, or a negative number. */
  public int receive(int peer, long envelope, int signature, Object into, long offset, int room) {
    for (int turn = 0; enter(); turn++) {
      int bytes;
      try {
        bytes = awaitLocked(peer, envelope, signature, true);
        if (bytes >= 0 && bytes <= room) {
          Inbox inbox = engine.peer(peer).inbox;
          Source source = Objects.requireNonNull(inbox.source);
          PlainArrays.moveArray(into, offset, bytes, source.segment(), source.payload(), false);
          inbox.skip(source, bytes);
          return bytes;
        }
      } finally {
        leave();
      }
      if (!awaitTurn(bytes, turn)) {
        break;
      }
    }
    return DECLINED;
  }

  /** Takes the engine's lock, or declines. */
  public boolean enter() {
    return engine.tryEnter();
  }

  public void leave() {
    engine.lock.unlock();
  }

  /** Lets a crowd's other ranks run, if a receive may succeed after that. The lock must be free. */
  public boolean awaitTurn(int outcome, int turn) {
    if (outcome != TOO_EARLY || !engine.waiting.crowded || turn == TURNS) {
      return false;
    }
    Thread.yield();
    return true;
  }

  /** Completes the oldest receives for as long as their messages are next in their lanes. */
  boolean completeOldest() {
    if (!(engine.posted.oldest() instanceof Receive first) || first.source < 0) {
      return false;
    }
    Inbox inbox = engine.peer(first.source).inbox;
    Source source = inbox.source;
    return source != null
        && source.peek(Frames.EAGER, first.expected, first.envelope) >= 0
        && completeBatch(first.source, inbox, source);
  }

  /** Polls in vain never get here, where they would make the JIT take the loop for cold. */
  private boolean completeBatch(int peer, Inbox inbox, Source source) {
    int done = 0;
    long cost = 0;
    while (done < BATCH
        && engine.posted.oldest() instanceof Receive receive
        && receive.source == peer
        && receive.parent == null) {
      int bytes = source.peek(Frames.EAGER, receive.expected, receive.envelope);
      if (bytes < 0 || bytes > receive.capacity) {
        break;
      }
      if (done == 0 && receive.next != null) {
        source.fetchAhead(BATCH / 2);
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

  /** Likewise for the low bytes of a word, where the link has a quick way for that. */
  public boolean sendWordLocked(
      int peer, long envelope, int signature, long word, int bytes, boolean more) {
    Outbox outbox = engine.peer(peer).expressOutbox;
    return outbox != null && outbox.sendWord(envelope, signature, word, bytes, more);
  }

  /**
   * Returns the length of a peer's next frame, if that is the message which a receive would match.
   * Otherwise it returns DECLINED or TOO_EARLY.
   *
   * @param due whether the caller has nothing to do but wait for this message
   */
  public int awaitLocked(int peer, long envelope, int signature, boolean due) {
    Source source = engine.peer(peer).inbox.source;
    // Anything queued that matches is older, and so comes first.
    if (source == null
        || engine.early.find(peer, envelope) != null
        || engine.posted.find(peer, envelope) != null) {
      return DECLINED;
    }
    for (int polls = 0; ; polls++) {
      int bytes = source.peek(Frames.EAGER, signature, envelope);
      if (bytes != Source.NOTHING) {
        return bytes;
      }
      if (polls == 0 && !(due && engine.isIdle())) {
        return DECLINED;
      }
      if (polls == POLLS || engine.waiting.crowded) {
        return TOO_EARLY;
      }
      Thread.onSpinWait();
    }
  }

  /** Takes the message that {@link #awaitLocked} has found, into a span or for a consumer. */
  public void takeLocked(
      int peer, int bytes, Span into, long position, Receive.@Nullable Consumer consumer) {
    Inbox inbox = engine.peer(peer).inbox;
    Source source = Objects.requireNonNull(inbox.source);
    if (consumer != null) {
      consumer.take(0, source.segment(), source.payload(), bytes);
    } else if (bytes > 0) {
      into.unpack(position, bytes, source.segment(), source.payload());
    }
    inbox.skip(source, bytes);
  }

  /** Likewise for a message of up to 8 bytes, which are the low ones of the result. */
  public long takeWordLocked(int peer, int bytes) {
    Inbox inbox = engine.peer(peer).inbox;
    Source source = Objects.requireNonNull(inbox.source);
    long word = PlainArrays.wordOf(source.segment(), source.payload(), bytes);
    inbox.skip(source, bytes);
    return word;
  }
}
