package dev.cohort.mpi;

import dev.cohort.mpi.engine.Envelope;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Receive;
import org.jspecify.annotations.Nullable;

/** A receive. */
final class Receiving extends Transfer {
  final Operand data = new Operand();
  final Receive receive = new Receive(data.span);

  private int source;
  private int tag;
  private @Nullable Message message;
  private int peer;
  private long envelope;

  /** Sets up the call, but for its data. */
  Receiving set(Comm comm, String call, int source, int tag) {
    bind(comm, call);
    this.source = source;
    this.tag = tag;
    return this;
  }

  Receiving set(Comm comm, String call, Buf<?> buf, Message message) {
    set(comm, call, Mpi.PROC_NULL, 0).data.set(buf);
    this.message = message;
    return this;
  }

  boolean hasPeer() {
    return source != Mpi.PROC_NULL;
  }

  boolean suitsShortcut(Comm comm) {
    return comm.shortcut.suitsHalf(data, source, tag);
  }

  /** Returns whether the message has come, which gives this its status. */
  boolean takeShortcut(Comm comm) {
    int bytes = hasPeer() ? comm.shortcut.move(Shortcut.Way.RECEIVE, data, source, tag) : 0;
    if (bytes >= 0) {
      int sender = hasPeer() ? comm.context.partners().peer(source) : Envelope.NOBODY;
      receive.recall(sender, Envelope.of(comm.context.id(), tag), bytes);
    }
    return bytes >= 0;
  }

  @Override
  void prepare(Comm comm, boolean persistent) {
    data.require("receive");
    peer = Arguments.source(comm.context, source);
    envelope = Arguments.expected(comm.context, tag);
  }

  @Override
  Operation open(Comm comm, boolean blocking) {
    data.openToOverwrite(blocking);
    int signature = data.type.signature(data.span.bytes());
    receive.into(data.span, 0, data.span.bytes(), null);
    // Last of all, so that a bad buffer does not lose the message.
    var claimed = message == null ? null : message.take();
    return claimed == null
        ? receive.from(peer, envelope, signature)
        : receive.from(claimed, signature);
  }

  @Override
  void close(boolean completed) {
    data.close(completed ? receive.stored() : 0);
  }

  @Override
  void clear() {
    data.clear();
    message = null;
  }

  @Override
  boolean needsItsThread() {
    return data.isConfined();
  }

  @Override
  Interceptor.Call describe(Interceptor.Mode mode) {
    Status known = message == null ? null : message.status();
    return describe(
        mode,
        known == null ? source : known.source(),
        known == null ? tag : known.tag(),
        data.bytes());
  }

  @Override
  Status status(Comm comm) {
    return Status.of(comm.context, receive, receive.stored(), data.type);
  }
}
