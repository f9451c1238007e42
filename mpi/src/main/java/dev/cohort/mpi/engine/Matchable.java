package dev.cohort.mpi.engine;

import dev.cohort.mpi.data.TypeMap;
import org.jspecify.annotations.Nullable;

/** An entry of a {@link MatchQueue}: a message, or a request for one, which may have wildcards. */
public abstract class Matchable extends Operation {
  int source;
  long envelope;

  // The queue's own fields.
  @Nullable Matchable previous;
  @Nullable Matchable next;
  long order;
  boolean queued;
  boolean indexed;

  /** The message's length and signature, once there is a message. */
  long length;

  int signature;

  /** Returns the sender's {@link Peer#index}, once there is a message. */
  public final int source() {
    return source;
  }

  /** Returns the message's tag, once there is a message. */
  public final int tag() {
    return Envelope.tag(envelope);
  }

  /** Returns the message's length, once there is a message. */
  public final long length() {
    return length;
  }

  /** Returns the message's {@code TypeMap.element()}, once there is a message. */
  public final int element() {
    return Signature.element(signature);
  }

  /** Returns the length of the array of objects that the message holds, or -1. */
  public final int objects() {
    return TypeMap.objectsIn(signature);
  }

  /** Returns the message's {@link Signature}, once there is a message. */
  public final int signature() {
    return signature;
  }

  /** Records the message that this is, or has matched. */
  final void describe(int source, long envelope, int signature, long length) {
    this.source = source;
    this.envelope = envelope;
    this.signature = signature;
    this.length = length;
  }

  final boolean matches(int otherSource, long other) {
    return (source == otherSource || source == Envelope.ANY || otherSource == Envelope.ANY)
        && (envelope == other
            || envelope == Envelope.withAnyTag(other)
            || other == Envelope.withAnyTag(envelope));
  }
}
