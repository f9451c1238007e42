package dev.cohort.mpi.engine;

import dev.cohort.mpi.data.Span;

/** Sends a range of a span as one message. */
public final class Send extends Operation {
  Span from;
  long position;
  long length;
  int destination;
  long envelope;
  int signature;
  boolean synchronous;

  /** The bytes that have gone, and that are to go, which is fewer if the receiver wants fewer. */
  long sent;

  long wanted;

  /** Whether the receiver has asked for the payload {@link Backwards}. */
  boolean backwards;

  int ticket;

  public Send(Span from) {
    this.from = from;
  }

  /** Says what the payload is. */
  public Send from(Span span, long position, long length) {
    this.from = span;
    this.position = position;
    this.length = length;
    return this;
  }

  /** Says where the message goes, and whether it completes only once a receive has matched it. */
  public Send to(int destination, long envelope, int signature, boolean synchronous) {
    this.destination = destination;
    this.envelope = envelope;
    this.signature = signature;
    this.synchronous = synchronous;
    return this;
  }

  @Override
  protected void begin(Engine engine) {
    if (destination == Envelope.NOBODY) {
      complete(engine);
      return;
    }
    Loss loss = engine.guests == null ? null : engine.guests.refusalToSend(destination, envelope);
    if (loss != null) {
      abandon(loss, engine);
      return;
    }
    sent = 0;
    wanted = length;
    ticket = Frames.NO_TICKET;
    engine.peer(destination).outbox().start(this);
  }

  @Override
  protected void cancel(Engine engine) {
    Outbox outbox = engine.peer(destination).openOutbox;
    if (outbox != null) {
      outbox.cancel(this);
    }
  }
}
