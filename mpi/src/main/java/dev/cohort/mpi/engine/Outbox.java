package dev.cohort.mpi.engine;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.heap.Heap;
import dev.cohort.mpi.transport.Link;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of the {@link Frames protocol} with one peer. What finds no room waits in one of
 * three queues. None of them waits for a match, so a matched pair always completes.
 */
final class Outbox {
  private static final int PIECES = 8;

  private record Notice(int kind, int a, long b, long c) {}

  private final Engine engine;
  private final Link link;
  private final Tickets tickets = new Tickets();
  private final long[] offerWords = new long[3];
  private final Span offerSpan = new Span();
  private final Span array = new Span();

  private final ArrayDeque<Notice> notices = new ArrayDeque<>(0);
  private final ArrayDeque<Send> unannounced = new ArrayDeque<>(0);
  private final ArrayDeque<Send> accepted = new ArrayDeque<>(0);

  /** The notices and unannounced sends, which a new envelope may not overtake. */
  private int held;

  private long credit;
  private boolean flushOwed;

  /** Whether this is in the engine's backlog. */
  boolean listed;

  /** The last call of a service, until the peer has answered it or been woken. */
  @Nullable Send lastRequest;

  final boolean sharesHeap;

  Outbox(Engine engine, Link link, boolean sharesHeap, long creditWindow) {
    this.sharesHeap = sharesHeap;
    this.engine = engine;
    this.link = link;
    credit = creditWindow;
    offerSpan.wrap(offerWords, 0, (long) offerWords.length * Long.BYTES);
  }

  void start(Send send) {
    if (held > 0 || !announce(send)) {
      unannounced.add(send);
      held++;
      engine.backlog(this);
    } else {
      onAnnounced(send);
    }
  }

  private void onAnnounced(Send send) {
    if (Envelope.tag(send.envelope) == Service.TAG) {
      engine.services.onCall(this, send);
    }
    if (send.ticket == Frames.NO_TICKET) {
      send.complete(engine);
    }
  }

  /**
   * Sends an eager message in one frame, or does nothing and returns false.
   *
   * @param more whether more are likely to follow at once, so that one flush can serve them all
   */
  boolean sendWhole(
      long envelope, int signature, Span from, long position, int bytes, boolean more) {
    long cost = Frames.cost(bytes);
    if (held > 0
        || cost > credit
        || bytes > link.wholeBytes()
        || link.send(Frames.EAGER, signature, envelope, bytes, from, position, bytes)
            == Link.FULL) {
      return false;
    }
    credit -= cost;
    onPut(more);
    return true;
  }

  /** Likewise for a range of a primitive array. */
  boolean sendArray(long envelope, int signature, Object from, long at, int bytes, boolean more) {
    array.wrap(from, at, bytes);
    try {
      return sendWhole(envelope, signature, array, 0, bytes, more);
    } finally {
      array.close(0);
    }
  }

  /** Likewise for a word's low bytes. It declines more often, and {@link #onPut} must follow. */
  boolean putWord(long envelope, int signature, long word, int bytes) {
    long cost = Frames.cost(bytes);
    if (held > 0 || cost > credit || !link.sendWord(signature, envelope, bytes, word)) {
      return false;
    }
    credit -= cost;
    return true;
  }

  void expectSend() {
    link.expectSend();
  }

  void prepare() {
    link.prepare();
  }

  /** Flushes a word that was put before another outbox's, which has been flushed. */
  void flushToo() {
    link.flushSoon();
  }

  /** Flushes the link, or sees to it that the next progress does. */
  void onPut(boolean more) {
    if (more) {
      deferFlush();
      engine.backlog(this);
      engine.helper.expectWork();
    } else {
      flushLink();
    }
  }

  /** Sends the envelope, and the payload if it is eager. Returns false if that needs more room. */
  private boolean announce(Send send) {
    if (send.sent == 0) {
      long cost = Frames.cost(send.length);
      long block =
          sharesHeap && send.length > Heap.LONGEST_UNSHARED
              ? engine.heap.nameOf(send.from)
              : Heap.UNNAMED;
      if (send.synchronous
          || send.length > Frames.LONGEST_EAGER
          || cost > credit
          || block != Heap.UNNAMED) {
        return offer(send, block);
      }
      if (!sendPiece(Frames.EAGER, send)) {
        return false;
      }
      credit -= cost;
    }
    while (send.sent < send.length) {
      if (!sendPiece(Frames.MORE, send)) {
        return false;
      }
    }
    return true;
  }

  private boolean offer(Send send, long block) {
    int ticket = tickets.issue(send);
    offerWords[0] = ticket;
    offerWords[1] = block;
    offerWords[2] = block == Heap.UNNAMED ? 0 : send.from.offsetInBlock(send.position);
    long bytes = block == Heap.UNNAMED ? Long.BYTES : offerSpan.bytes();
    if (emit(Frames.OFFER, send.signature, send.envelope, send.length, offerSpan, 0, bytes)
        == Link.FULL) {
      tickets.redeem(ticket);
      return false;
    }
    send.ticket = ticket;
    return true;
  }

  private boolean sendPiece(int kind, Send send) {
    boolean backwards = kind == Frames.DATA && send.backwards;
    long offset = backwards ? Backwards.offset(send.wanted, send.sent) : send.sent;
    long offered = backwards ? Backwards.run(send.wanted, send.sent) : send.wanted - send.sent;
    // Pieces give the receiver something to do early.
    long piece =
        Math.max(link.shortestPiece(send.from.isFlat()), Long.highestOneBit(send.length / PIECES));
    int bytes =
        link.send(
            kind,
            send.signature,
            send.envelope,
            send.length,
            send.from,
            send.position + offset,
            Math.min(offered, piece));
    send.sent += Math.max(bytes, 0);
    // The last piece's flush serves them all, unless this must wait for the receiver first.
    if (bytes == Link.FULL ? flushOwed : send.sent == send.wanted) {
      flushLink();
    } else if (bytes != Link.FULL) {
      deferFlush();
    }
    return bytes != Link.FULL;
  }

  private int emit(int kind, int a, long b, long c, Span payload, long position, long bytes) {
    int taken = link.send(kind, a, b, c, payload, position, bytes);
    if (taken != Link.FULL) {
      flushLink();
    }
    return taken;
  }

  private void flushLink() {
    flushOwed = false;
    link.flush();
  }

  private void deferFlush() {
    flushOwed = true;
    link.flushSoon();
  }

  /** Sends a frame that has no payload. */
  void notice(int kind, int a, long b, long c) {
    if (!notices.isEmpty() || emit(kind, a, b, c, offerSpan, 0, 0) == Link.FULL) {
      notices.add(new Notice(kind, a, b, c));
      held++;
      engine.backlog(this);
      // No operation waits for a notice, so the calling thread may leave before it has gone.
      engine.helper.expectWork();
    }
  }

  /** Sends some of what is queued, and returns whether anything went. */
  boolean flush() {
    if (flushOwed) {
      flushLink();
    }
    boolean moved = false;
    for (Notice next; (next = notices.peek()) != null; moved = true) {
      if (emit(next.kind, next.a, next.b, next.c, offerSpan, 0, 0) == Link.FULL) {
        return moved;
      }
      notices.remove();
      held--;
    }
    Send send = unannounced.peek();
    if (send != null) {
      long before = send.sent;
      if (announce(send)) {
        moved = true;
        unannounced.remove();
        held--;
        onAnnounced(send);
      } else {
        moved |= send.sent > before;
      }
    }
    // One piece at a time, so that two ranks that exchange data take turns with their caches.
    send = accepted.peek();
    if (send != null && sendPiece(Frames.DATA, send)) {
      moved = true;
      if (send.sent == send.wanted) {
        accepted.remove().complete(engine);
      }
    }
    return moved;
  }

  boolean isEmpty() {
    return held == 0 && accepted.isEmpty() && !flushOwed;
  }

  void nudge() {
    link.nudge();
  }

  void cancel(Send send) {
    if (send.ticket != Frames.NO_TICKET) {
      // Only the receiver knows whether it has matched, and it may not be calling MPI.
      notice(Frames.RETRACT, send.ticket, 0, 0);
      nudge();
    } else if (send.sent == 0 && unannounced.removeLastOccurrence(send)) {
      held--;
      send.completeAsCancelled(engine);
    }
  }

  /** Returns whether frames may be here or in a socket, where the receiver cannot see them yet. */
  boolean mayHoldFrames() {
    return !sharesHeap || !isEmpty();
  }

  /** Returns the sends that are not done. */
  List<Send> sends() {
    List<Send> sends = tickets.holders();
    sends.addAll(unannounced);
    sends.addAll(accepted);
    return sends;
  }

  /** Drops all that waits, and keeps the link from being used again. */
  void discard() {
    notices.clear();
    unannounced.clear();
    accepted.clear();
    held = 0;
    flushOwed = false;
    engine.services.forget(this);
  }

  /** Sends the last frame, in place of all that waits. */
  void sayGoodbye() {
    discard();
    notice(Frames.GOODBYE, 0, 0, 0);
    nudge();
  }

  /** Returns the send that has a ticket. */
  Send offered(int ticket) {
    return tickets.holder(ticket);
  }

  void onAccept(int ticket, boolean backwards, long wanted) {
    Send send = tickets.redeem(ticket);
    send.ticket = Frames.NO_TICKET;
    Protocol.require(wanted >= 0 && wanted <= send.length, "a wish for more than was offered");
    send.wanted = wanted;
    send.backwards = backwards;
    if (wanted == 0) {
      send.complete(engine);
    } else {
      accepted.add(send);
      engine.backlog(this);
    }
  }

  void onRetracted(int ticket) {
    tickets.redeem(ticket).completeAsCancelled(engine);
  }

  void onCredit(long bytes) {
    credit += bytes;
  }
}
