package dev.cohort.mpi.engine;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.data.TypeMap;
import org.jspecify.annotations.Nullable;

/** Receives an encoded object of any length: it claims the message, and then makes room for it. */
public final class ObjectReceive extends Operation {
  /** Says which messages match. It must claim and wait. */
  public final Probe probe = new Probe();

  private byte @Nullable [] bytes;

  /** Returns what has come, or null if there was no message. */
  public byte @Nullable [] bytes() {
    return bytes;
  }

  @Override
  protected void begin(Engine engine) {
    startChild(probe, engine);
  }

  @Override
  protected void cancel(Engine engine) {
    probe.cancel(engine);
  }

  @Override
  protected void interrupt(Engine engine) {
    probe.interrupt(engine);
  }

  @Override
  protected void onChildDone(Operation child, Engine engine) {
    MpiException error = child.error();
    if (error != null) {
      fail(error);
    }
    Arrival message = probe.takeClaimed();
    if (message != null) {
      byte[] room = roomFor(message);
      bytes = room;
      Span span = Span.over(room, room.length);
      Receive receive = new Receive(span).from(message, TypeMap.OBJECT_ELEMENT);
      receive.upTo(room.length);
      startChild(receive, engine);
    } else if (child.isCancelled()) {
      completeAsCancelled(engine);
    } else {
      complete(engine);
    }
  }

  /** Another kind of message gets no room, and the receive refuses it. */
  private byte[] roomFor(Arrival message) {
    try {
      return new byte[message.element() == TypeMap.OBJECT_ELEMENT ? (int) message.length : 0];
    } catch (OutOfMemoryError full) {
      fail(new MpiException(ErrorClass.NO_MEM, "no room for " + message.length + " bytes", full));
      return new byte[0];
    }
  }
}
