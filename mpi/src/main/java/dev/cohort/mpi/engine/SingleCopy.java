package dev.cohort.mpi.engine;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.heap.Heap;
import dev.cohort.mpi.transport.Link;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/**
 * Moves a payload that lies in the shared heap straight to its receive buffer. If that lies there
 * too, the receiver copies the first half while the sender copies the second. Whatever the sender
 * cannot map is left to the receiver, and whatever the receiver cannot map goes by frames.
 */
final class SingleCopy {
  /** The JVM cannot pause a thread for the collector in the midst of a copy. */
  private static final int PIECE = 1 << 20;

  private record Half(Receive receive, long block, long offset) {}

  private final Engine engine;
  private final Peer peer;

  /** The receives whose senders are copying, in the order in which they will finish. */
  private final ArrayDeque<Half> shared = new ArrayDeque<>(0);

  SingleCopy(Engine engine, Peer peer) {
    this.engine = engine;
    this.peer = peer;
  }

  /** Fills a receive that has matched an offer. Returns false if it must ask for frames. */
  boolean receive(Arrival offer, Receive receive) {
    long wanted = receive.stored();
    MemorySegment theirs = wanted == 0 ? null : engine.heap.view(offer.block);
    if (theirs == null) {
      return false;
    }

    Span into = receive.wholeTarget();
    long own = into == null ? Heap.UNNAMED : engine.heap.nameOf(into);
    if (into == null || own == Heap.UNNAMED) {
      pull(receive, theirs, offer.offset, wanted);
      finish(receive, offer.ticket);
    } else {
      peer.outbox().notice(Frames.SHARE, offer.ticket, own, into.offsetInBlock(receive.position));
      shared.add(new Half(receive, offer.block, offer.offset));
      pull(receive, theirs, offer.offset, half(wanted));
    }
    return true;
  }

  /** Copies the second half of a send into its receiver's block. */
  void onShare(Send send, long block, long offset) {
    MemorySegment theirs = engine.heap.view(block);
    long first = half(send.length);
    for (long at = first; theirs != null && at < send.length; at += PIECE) {
      send.from.pack(send.position + at, Math.min(PIECE, send.length - at), theirs, offset + at);
    }
    peer.outbox().notice(Frames.COPIED, send.ticket, 0, theirs == null ? 0 : send.length - first);
  }

  /** Completes the oldest shared receive. */
  void onCopied(int ticket, long bytes) {
    Protocol.require(!shared.isEmpty(), "a copy that nobody asked for");
    Half half = shared.remove();
    long length = half.receive.stored();
    if (bytes == 0) {
      pull(half.receive, viewAgain(half.block), half.offset + half(length), length - half(length));
    }
    finish(half.receive, ticket);
  }

  /** The sender hears first, so that nothing that follows from the receive can overtake that. */
  private void finish(Receive receive, int ticket) {
    peer.outbox().notice(Frames.ACCEPT, ticket, 0, 0);
    receive.complete(engine);
  }

  private MemorySegment viewAgain(long block) {
    MemorySegment theirs = engine.heap.view(block);
    if (theirs == null) {
      throw new IllegalStateException("neither rank can map the other's block");
    }
    return theirs;
  }

  private static void pull(Receive receive, MemorySegment from, long at, long bytes) {
    for (long done = 0; done < bytes; done += PIECE) {
      receive.absorb(from, at + done, (int) Math.min(PIECE, bytes - done));
    }
  }

  private static long half(long bytes) {
    return (bytes / 2) & -Link.GRAIN;
  }
}
