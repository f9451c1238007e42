package dev.cohort.mpi;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Exchange;
import dev.cohort.mpi.engine.Operation;

/** A send and a receive in one call. */
final class Exchanging extends Transfer {
  private static final String CALL = "sendReceive";

  private final Sending sending;
  private final Receiving receiving;
  private final Exchange exchange;
  private final Span copy = new Span();
  private boolean replaces;

  Exchanging(Sending sending, Receiving receiving) {
    this.sending = sending;
    this.receiving = receiving;
    exchange = new Exchange(sending.send, receiving.receive);
  }

  Exchanging set(
      Comm comm,
      Buf<?> send,
      int destination,
      int sendTag,
      Buf<?> receive,
      int source,
      int receiveTag,
      boolean replaces) {
    bind(comm, CALL);
    sending.set(comm, CALL, destination, sendTag, Sending.Mode.STANDARD).data.set(send);
    receiving.set(comm, CALL, source, receiveTag).data.set(receive);
    this.replaces = replaces;
    return this;
  }

  /** A short message goes at once, so the halves can take their turns. */
  @Override
  boolean runPlainly(Comm comm) {
    boolean done =
        sending.suitsShortcut(comm)
            && receiving.suitsShortcut(comm)
            && (replaces || !sending.data.meetsPlain(receiving.data))
            && sending.takeShortcut(comm)
            && receiving.takeShortcut(comm);
    if (done) {
      clear();
    }
    return done;
  }

  @Override
  void prepare(Comm comm, boolean persistent) {
    sending.prepare(comm, persistent);
    receiving.prepare(comm, persistent);
    if (!replaces && sending.hasPeer() && receiving.hasPeer()) {
      sending.data.requireApartFrom(receiving.data);
    }
  }

  @Override
  Operation open(Comm comm, boolean blocking) {
    sending.open(comm, blocking);
    if (replaces) {
      long bytes = sending.data.bytes();
      copy.scratch(bytes);
      Span.copy(sending.data.span, 0, copy, 0, bytes);
      sending.send.from(copy, 0, bytes);
    }
    receiving.open(comm, blocking);
    return exchange;
  }

  @Override
  void cancel(Comm comm, Operation running, Request request) {
    throw comm.fail(ErrorClass.REQUEST, "cancel", "a sendReceive cannot be cancelled");
  }

  @Override
  void close(boolean completed) {
    sending.close(completed);
    copy.close(0);
    receiving.close(completed);
  }

  @Override
  void clear() {
    sending.clear();
    receiving.clear();
  }

  @Override
  boolean needsItsThread() {
    return receiving.needsItsThread();
  }

  @Override
  Interceptor.Call describe(Interceptor.Mode mode) {
    return sending.describe(mode);
  }

  @Override
  Status status(Comm comm) {
    return receiving.status(comm);
  }
}
