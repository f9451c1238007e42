package dev.cohort.mpi.engine;

import dev.cohort.mpi.heap.Heap;
import dev.cohort.mpi.os.RawSocket;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Source;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The receiving half of the {@link Frames protocol} with one peer. */
final class Inbox implements FrameHandler {
  private static final ValueLayout.OfLong WORD =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private final Engine engine;
  private final Peer peer;

  /** Receives whose payloads were asked for, in the order in which those will come. */
  private final ArrayDeque<Receive> accepted = new ArrayDeque<>(0);

  /** Offers that are not yet matched, by ticket. */
  private @Nullable Arrival[] offers = new Arrival[0];

  /** Where the rest of the last eager message goes. */
  private @Nullable Incoming unfinished;

  private @Nullable SingleCopy singleCopy;
  private final long refundAt;
  private long creditOwed;
  private long offersHeard;

  /** Where the peer's frames come from, once it has sent one. */
  @Nullable Source source;

  /** What hands this its frames in a job that is traced. */
  Tap.@Nullable Ear ear;

  Inbox(Engine engine, Peer peer, long creditWindow) {
    this.engine = engine;
    this.peer = peer;
    refundAt = creditWindow / 4;
  }

  @Override
  public void onFrame(int kind, int a, long b, long c, MemorySegment payload, long at, int bytes) {
    if (kind == Frames.EAGER) {
      onEager(a, b, c, payload, at, bytes);
    } else {
      onOther(kind, a, b, c, payload, at, bytes);
    }
  }

  @Override
  public boolean canPull() {
    return !accepted.isEmpty() && accepted.element().canPull();
  }

  @Override
  public int pull(RawSocket socket, int most) {
    Receive receive = accepted.element();
    int bytes = receive.pull(socket, most);
    if (receive.completeIfWhole(engine)) {
      accepted.remove();
    }
    return bytes;
  }

  private void onEager(
      int signature, long envelope, long length, MemorySegment payload, long at, int bytes) {
    Protocol.require(length >= 0 && length <= Frames.LONGEST_EAGER, "an impossible length");
    if (engine.posted.find(peer.index, envelope) instanceof Receive receive) {
      engine.posted.remove(receive);
      receive.match(peer.index, envelope, signature, length);
      if (!receive.take(payload, at, bytes, engine)) {
        unfinished = receive;
      }
      refund(Frames.cost(length));
    } else {
      Arrival message = engine.arrivals.take((int) length);
      message.describe(peer.index, envelope, signature, length);
      message.ticket = Frames.NO_TICKET;
      if (!message.take(payload, at, bytes, engine)) {
        unfinished = message;
      }
      arrive(message);
    }
  }

  private void onOther(int kind, int a, long b, long c, MemorySegment payload, long at, int bytes) {
    switch (kind) {
      case Frames.MORE -> {
        Protocol.require(unfinished != null, "a piece of no message");
        if (Objects.requireNonNull(unfinished).take(payload, at, bytes, engine)) {
          unfinished = null;
        }
      }
      case Frames.DATA -> {
        Protocol.require(!accepted.isEmpty(), "data that nobody asked for");
        if (accepted.element().take(payload, at, bytes, engine)) {
          accepted.remove();
        }
      }
      case Frames.OFFER -> onOffer(a, b, c, payload, at, bytes);
      case Frames.SHARE -> singleCopy().onShare(peer.outbox().offered(a), b, c);
      case Frames.COPIED -> singleCopy().onCopied(a, c);
      case Frames.RETRACT -> onRetract(a);
      case Frames.ACCEPT -> peer.outbox().onAccept(a, b != 0, c);
      case Frames.RETRACTED -> peer.outbox().onRetracted(a);
      case Frames.CREDIT -> peer.outbox().onCredit(c);
      default -> Protocol.require(false, "a frame of unknown kind " + kind);
    }
  }

  private SingleCopy singleCopy() {
    if (singleCopy == null) {
      singleCopy = new SingleCopy(engine, peer);
    }
    return singleCopy;
  }

  private void onOffer(
      int signature, long envelope, long length, MemorySegment words, long at, int bytes) {
    Protocol.require(
        length >= 0 && (bytes == Long.BYTES || bytes == 3 * Long.BYTES), "a malformed offer");
    int ticket = ticketIn(words, at);
    Protocol.require(Tickets.isPossible(ticket, offersHeard++), "an impossible ticket");
    Arrival message = engine.arrivals.take(0);
    message.block = bytes > Long.BYTES ? words.get(WORD, at + Long.BYTES) : Heap.UNNAMED;
    message.offset = bytes > Long.BYTES ? words.get(WORD, at + 2 * Long.BYTES) : 0;
    message.describe(peer.index, envelope, signature, length);
    message.ticket = ticket;
    if (ticket >= offers.length) {
      offers = Arrays.copyOf(offers, 2 * ticket + 1);
    }
    offers[ticket] = message;
    arrive(message);
  }

  static int ticketIn(MemorySegment offer, long at) {
    return (int) offer.get(WORD, at);
  }

  /** Returns whether an eager message would go straight to a receive. */
  boolean expects(long envelope) {
    return engine.posted.find(peer.index, envelope) instanceof Receive;
  }

  private void onRetract(int ticket) {
    Protocol.require(ticket >= 0 && ticket < offers.length, "the retraction of no offer");
    Arrival message = offers[ticket];
    // Otherwise it has matched, and the sender will hear so.
    if (message != null && message.queued) {
      offers[ticket] = null;
      engine.early.remove(message);
      engine.arrivals.give(message);
      peer.outbox().notice(Frames.RETRACTED, ticket, 0, 0);
    }
  }

  /** Shows a message to those who wait for it, oldest first, until one of them takes it. */
  private void arrive(Arrival message) {
    if (engine.services.take(message, engine)) {
      return;
    }
    message.begin(engine);
    while (message.queued
        && engine.posted.find(peer.index, message.envelope) instanceof Posted posted) {
      engine.posted.remove(posted);
      posted.meet(message, engine);
    }
  }

  /** Gives a receive a message that came before it. */
  void deliver(Arrival message, Receive receive) {
    if (ear != null) {
      ear.onDelivered(message);
    }
    if (peer.loss != null && !message.isWhole()) {
      receive.abandon(peer.loss, engine);
      return;
    }
    receive.match(peer.index, message.envelope, message.signature, message.length);
    if (message.ticket == Frames.NO_TICKET) {
      if (!receive.take(message.payload, 0, message.filled, engine)) {
        unfinished = receive;
      }
      refund(Frames.cost(message.length));
    } else {
      offers[message.ticket] = null;
      if (message.block == Heap.UNNAMED || !singleCopy().receive(message, receive)) {
        boolean backwards = peer.outbox().sharesHeap && receive.tryBackwards();
        peer.outbox().notice(Frames.ACCEPT, message.ticket, backwards ? 1 : 0, receive.stored());
        if (receive.trim(engine) > 0) {
          accepted.add(receive);
        }
      }
    }
    engine.arrivals.give(message);
  }

  /** Returns the receives that have matched, and wait for their payloads. */
  List<Receive> receives() {
    List<Receive> receives = new ArrayList<>(accepted);
    if (unfinished instanceof Receive receive && !receive.isDone()) {
      receives.add(receive);
    }
    return receives;
  }

  /** Drops all that waits for the peer's frames. */
  void discard() {
    source = null;
    unfinished = null;
    accepted.clear();
    offers = new Arrival[0];
  }

  /** Drops an eager message that was taken straight from its source. */
  void skip(Source from, int bytes) {
    from.skip(bytes);
    refund(Frames.cost(bytes));
  }

  /** Returns the credit of eager messages that have been received. */
  void refund(long cost) {
    creditOwed += cost;
    if (creditOwed >= refundAt && peer.loss == null) {
      peer.outbox().notice(Frames.CREDIT, 0, 0, creditOwed);
      creditOwed = 0;
    }
  }
}
