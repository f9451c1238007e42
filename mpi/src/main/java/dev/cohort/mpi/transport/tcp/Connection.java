package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.FrameHandler;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a rank has with one peer. The threads that dial and answer give it its socket, or a reason
 * why it has none; the thread that polls does all the rest.
 */
final class Connection {
  static final FrameHandler DEAF = (_, _, _, _, _, _, _) -> {};

  final Address peer;
  final FrameReader reader = new FrameReader();
  final FrameWriter writer;

  /** The name of the peer's host, once it is known. */
  volatile @Nullable String host;

  /** Whether a selector has found something to read. */
  boolean readable;

  // Guarded by this.
  private boolean claimed;
  private @Nullable SocketChannel offered;
  private @Nullable SocketChannel guard;
  private @Nullable String failure;
  private boolean closed;

  private @Nullable Wire wire;
  private FrameHandler handler = DEAF;
  private boolean leaving;

  Connection(Address peer, FrameWriter writer) {
    this.peer = peer;
    this.writer = writer;
  }

  /** Returns true for the first socket only, since both sides may dial at once. */
  synchronized boolean claim() {
    boolean first = !claimed && !closed;
    claimed = true;
    return first;
  }

  synchronized boolean isClaimed() {
    return claimed;
  }

  /** Takes the socket, and the guard if this side has dialled. Returns false if it is too late. */
  synchronized boolean offer(SocketChannel socket, @Nullable SocketChannel guard) {
    claimed = true;
    if (closed || offered != null) {
      return false;
    }
    offered = socket;
    this.guard = guard;
    return true;
  }

  /** Notes why the peer is out of reach. The first reason stays. */
  synchronized void fail(String why) {
    if (failure == null) {
      failure = why;
    }
  }

  synchronized @Nullable String failure() {
    return failure;
  }

  /** Returns the socket that was offered, unless it is in use or closed. */
  synchronized @Nullable SocketChannel unopened() {
    return wire == null && !closed ? offered : null;
  }

  void open(SocketChannel socket, FrameHandler handler) {
    wire = new Wire(socket);
    this.handler = handler;
    writer.open(wire);
  }

  void register(Selector selector) throws IOException {
    Objects.requireNonNull(wire).channel.register(selector, SelectionKey.OP_READ, this);
  }

  /** Reads what has come, and returns whether there was anything. */
  boolean fill() throws IOException {
    return wire != null && reader.fill(wire, handler);
  }

  /** Delivers a whole frame. Returns false if it was the peer's goodbye. */
  boolean deliver() {
    return reader.deliver(handler);
  }

  /**
   * Begins to end in good order: the peer hangs up once it has read all that was sent. Returns
   * false if a message is half sent, so that there is no such order.
   */
  boolean leave() {
    leaving = true;
    handler = DEAF;
    return writer.sayGoodbye();
  }

  boolean isLeaving() {
    return leaving;
  }

  /** Says that the peer is lost, to follow the name of this rank. */
  String describeLoss(String why) {
    return "has lost " + this + ": " + why;
  }

  /** Closes the sockets, and returns whether this was the first call. */
  synchronized boolean close() {
    if (closed) {
      return false;
    }
    closed = true;
    wire = null;
    writer.discard();
    if (offered != null) {
      Sockets.hangUp(offered);
    }
    if (guard != null) {
      Sockets.hangUp(guard);
    }
    return true;
  }

  @Override
  public String toString() {
    return "rank " + peer.rank() + (host == null ? "" : " on " + host);
  }
}
