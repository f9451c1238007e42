package dev.cohort.mpi;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Envelope;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Send;

/** A send. */
final class Sending extends Transfer {
  /** A ready send is a standard one: knowing that the receive is posted would save nothing. */
  enum Mode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED
  }

  final Operand data = new Operand();
  final Send send = new Send(data.span);

  private int destination;
  private int tag;
  private Mode mode = Mode.STANDARD;
  private int peer;
  private long envelope;

  /** Sets up the call, but for its data. */
  Sending set(Comm comm, String call, int destination, int tag, Mode mode) {
    bind(comm, call);
    this.destination = destination;
    this.tag = tag;
    this.mode = mode;
    return this;
  }

  boolean hasPeer() {
    return destination != Mpi.PROC_NULL;
  }

  boolean suitsShortcut(Comm comm) {
    return comm.shortcut.suitsHalf(data, destination, tag);
  }

  /** Returns whether the message has gone, which leaves this with nothing to send. */
  boolean takeShortcut(Comm comm) {
    if (hasPeer() && comm.shortcut.move(Shortcut.Way.SEND, data, destination, tag) >= 0) {
      destination = Mpi.PROC_NULL;
    }
    return !hasPeer();
  }

  @Override
  void prepare(Comm comm, boolean persistent) {
    data.require("send");
    Arguments.requireTag(tag);
    if (destination == Mpi.PROC_NULL) {
      peer = Envelope.NOBODY;
    } else {
      peer = Arguments.peer(comm.context, "destination", destination);
      envelope = comm.context.envelope(destination, tag);
    }
  }

  @Override
  Operation open(Comm comm, boolean blocking) {
    data.open(false, blocking || mode == Mode.BUFFERED);
    Span span = data.span;
    int signature = data.type.signature(span.bytes());
    if (mode == Mode.BUFFERED && peer != Envelope.NOBODY) {
      comm.sendBuffer.send(span, peer, envelope, signature);
      return send.to(Envelope.NOBODY, envelope, signature, false);
    }
    return send.from(span, 0, span.bytes()).to(peer, envelope, signature, mode == Mode.SYNCHRONOUS);
  }

  @Override
  void close(boolean completed) {
    data.close(0);
  }

  @Override
  Interceptor.Call describe(Interceptor.Mode mode) {
    return describe(mode, destination, tag, data.bytes());
  }

  @Override
  void clear() {
    data.clear();
  }
}
