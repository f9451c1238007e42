package dev.cohort.mpi.engine;

import dev.cohort.mpi.data.PlainArrays;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.EngineLock.Hold;
import dev.cohort.mpi.transport.Source;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves a short message to or from one peer on the spot, with no {@link Operation} to set up and
 * complete. It declines whenever anything is unusual, having done nothing, and the caller then
 * starts an operation. Callers keep this object, since a call's time goes to following pointers.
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

  /** Where ranks take turns, a call tries again after each of so many yields. */
  private static final int TURNS = 16;

  /** Few enough that the application handles one batch while the sender writes the next. */
  private static final int BATCH = 32;

  private final Engine engine;
  private final int peer;
  private final Inbox inbox;

  /** The peer's open outbox, unless a broken communicator has it, so that each send is checked. */
  @Nullable Outbox outbox;

  Express(Engine engine, int peer, Inbox inbox) {
    this.engine = engine;
    this.peer = peer;
    this.inbox = inbox;
  }

  /** Sends a range of a primitive array. Returns false if it declines. */
  public boolean send(
      long envelope, int signature, Object from, long offset, int bytes, boolean blocking) {
    Hold hold = engine.tryHold();
    if (hold == null) {
      return false;
    }
    try {
      Outbox outbox = this.outbox;
      if (outbox == null) {
        return false;
      }
      if (bytes <= Long.BYTES
          && outbox.putWord(envelope, signature, PlainArrays.wordOf(from, offset, bytes), bytes)) {
        outbox.onPut(!blocking);
        return true;
      }
      return outbox.sendArray(envelope, signature, from, offset, bytes, !blocking);
    } finally {
      hold.release();
    }
  }

  /** Likewise for all of a short span. */
  boolean send(long envelope, int signature, Span from) {
    Hold hold = engine.tryHold();
    try {
      return hold != null && sendLocked(envelope, signature, from, 0, (int) from.bytes());
    } finally {
      if (hold != null) {
        hold.release();
      }
    }
  }

  /** Receives into a range of a primitive array. Returns the length, or a negative number. */
  public int receive(long envelope, int signature, Object into, long offset, int room) {
    Hold hold;
    for (int turn = 0; (hold = engine.tryHold()) != null; turn++) {
      int bytes;
      try {
        bytes = awaitLocked(envelope, signature, true);
        if (bytes >= 0 && bytes <= room) {
          Source source = source();
          if (bytes <= Long.BYTES) PlainArrays.setWord(into, offset, bytes, source.word());
          else
            PlainArrays.moveArray(into, offset, bytes, source.segment(), source.payload(), false);
          inbox.skip(source, bytes);
          return bytes;
        }
      } finally {
        hold.release();
      }
      if (!awaitTurn(engine, bytes, turn)) {
        break;
      }
    }
    return DECLINED;
  }

  /**
   * Lets the ranks that share this processor run, if a receive may succeed after that. The lock
   * must be free.
   *
   * @param turn how often the caller has yielded; below 0, it keeps its processor
   */
  public static boolean awaitTurn(Engine engine, int outcome, int turn) {
    if (outcome != TOO_EARLY || !engine.waiting.takesTurns() || turn == TURNS) {
      return false;
    }
    if (turn < 0) {
      Thread.onSpinWait();
    } else {
      engine.waiting.giveWay();
    }
    return true;
  }

  /**
   * Completes the oldest receives, from the first on, while their messages are next in the lane.
   */
  boolean completeOldest(Receive first) {
    Source source = inbox.source;
    return source != null
        && source.peek(Frames.EAGER, first.expected, first.envelope) >= 0
        && completeBatch(source);
  }

  /** Polls in vain never get here, where they would make the JIT take the loop for cold. */
  private boolean completeBatch(Source source) {
    MatchQueue posted = engine.posted;
    int done = 0;
    long cost = 0;
    while (done < BATCH
        && posted.oldest() instanceof Receive receive
        && receive.source == peer
        && receive.parent == null) {
      int bytes = source.peek(Frames.EAGER, receive.expected, receive.envelope);
      if (bytes < 0 || bytes > receive.capacity) {
        break;
      }
      if (done == 0 && receive.next != null) {
        source.fetchAhead(BATCH / 2);
      }
      posted.remove(receive);
      receive.takeWhole(source.segment(), source.payload(), bytes, engine);
      source.skip(bytes);
      cost += Frames.cost(bytes);
      done++;
    }
    inbox.refund(cost);
    if (done > 0 && posted.oldest() == null) {
      expectAnswer();
    }
    return done > 0;
  }

  /** Completes a receive for which the caller is about to wait, or returns false. */
  boolean completeLocked(Receive receive) {
    int bytes = awaitLocked(receive.envelope, receive.expected, true);
    if (bytes < 0 || bytes > receive.capacity) {
      return false;
    }
    Source source = source();
    receive.takeWhole(source.segment(), source.payload(), bytes, engine);
    inbox.skip(source, bytes);
    return true;
  }

  /** Sends on behalf of an operation, which holds the lock. Returns false if it declines. */
  public boolean sendLocked(long envelope, int signature, Span from, long position, int bytes) {
    return outbox != null && outbox.sendWhole(envelope, signature, from, position, bytes, false);
  }

  /** Likewise for a word's low bytes, if the link has a quick way. A flush must follow. */
  public boolean putWordLocked(long envelope, int signature, long word, int bytes) {
    return outbox != null && outbox.putWord(envelope, signature, word, bytes);
  }

  /** Makes sure that the peer will notice the words that were put while the lock has been held. */
  public void flushLocked() {
    Objects.requireNonNull(outbox).onPut(false);
  }

  /** Likewise, once a word that was put later, for another peer, has been flushed. */
  public void flushTooLocked() {
    Objects.requireNonNull(outbox).flushToo();
  }

  /** Hints that a message of the peer will soon be awaited. */
  public void fetchLocked() {
    Source source = inbox.source;
    if (source != null) {
      source.fetchNext();
    }
  }

  /**
   * Returns the length of the peer's next frame, if that is the message which a receive would
   * match. Otherwise it returns DECLINED or TOO_EARLY.
   *
   * @param due whether the caller has nothing to do but wait for this message
   */
  public int awaitLocked(long envelope, int signature, boolean due) {
    Source source = inbox.source;
    // Anything queued that matches is older, and so comes first.
    if (source == null
        || engine.early.find(peer, envelope) != null
        || engine.posted.find(peer, envelope) != null) {
      return DECLINED;
    }
    for (int polls = 0; ; polls++) {
      int bytes = source.peek(Frames.EAGER, signature, envelope);
      if (bytes != Source.NOTHING) {
        if (bytes >= 0) {
          expectAnswer();
        }
        return bytes;
      }
      if (polls == 0 && !(due && engine.isIdle())) {
        return DECLINED;
      }
      if (polls == POLLS || engine.waiting.takesTurns()) {
        return TOO_EARLY;
      }
      if (outbox != null) {
        outbox.prepare();
      }
      Thread.onSpinWait();
    }
  }

  /** Takes the message that {@link #awaitLocked} has found, into a span or for a consumer. */
  public void takeLocked(int bytes, Span into, long position, Receive.@Nullable Consumer consumer) {
    Source source = source();
    if (consumer != null) {
      consumer.take(0, source.segment(), source.payload(), bytes);
    } else if (bytes > 0) {
      into.unpack(position, bytes, source.segment(), source.payload());
    }
    inbox.skip(source, bytes);
  }

  /** Likewise for a message of up to 8 bytes, which are the low ones of the result. */
  public long takeWordLocked(int bytes) {
    Source source = source();
    long word = source.word();
    inbox.skip(source, bytes);
    return word;
  }

  /** In a crowd the peer seldom runs meanwhile, so there is nothing to gain. */
  private void expectAnswer() {
    if (outbox != null && !engine.waiting.crowded) {
      outbox.expectSend();
    }
  }

  private Source source() {
    return Objects.requireNonNull(inbox.source);
  }
}
