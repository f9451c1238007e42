package dev.cohort.mpi.collective;

import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Express;
import dev.cohort.mpi.plan.Place;
import dev.cohort.mpi.plan.Slot;
import dev.cohort.mpi.plan.Step;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A step of a plan, bound to a communicator and laid flat, so that running it chases no pointers.
 */
final class Instruction {
  static final int SEND = 0;
  static final int RECEIVE = 1;
  static final int RECEIVE_AND_REDUCE = 2;
  static final int COPY = 3;
  static final int REDUCE = 4;
  static final int AWAIT = 5;

  int kind = AWAIT;
  long bytes;

  /** The other rank. */
  int rank;

  /** The engine's index of the other rank, and the message's envelope for call number 0. */
  int peer;

  long envelope;

  /** The {@link CallStamp} that the message carries, or should. */
  int signature;

  /** What is read: the data to send or copy, the left operand, or the one that is local. */
  Slot from = Slot.SCRATCH;

  long fromAt;

  /** The right operand. */
  Slot other = Slot.SCRATCH;

  long otherAt;

  Slot into = Slot.SCRATCH;
  long intoAt;
  boolean peerFirst;

  /** The quick way to the other rank, if this is a message that is short enough. */
  @Nullable Express express;

  /** Whether no send follows before the next wait, so that no peer is held up by waiting here. */
  boolean due;

  Instruction(Step step, Context context) {
    if (step instanceof Step.Send(int rank, Place source, long length)) {
      message(SEND, length, context, rank, rank).from(source);
    } else if (step instanceof Step.Receive(int rank, Place target, long length)) {
      message(RECEIVE, length, context, rank, context.rank()).into(target);
    } else if (step instanceof Step.ReceiveAndReduce reduce) {
      message(RECEIVE_AND_REDUCE, reduce.bytes(), context, reduce.peer(), context.rank());
      from(reduce.local()).into(reduce.into()).peerFirst = reduce.peerFirst();
    } else if (step instanceof Step.Copy(Place source, Place target, long length)) {
      set(COPY, length).from(source).into(target);
    } else if (step instanceof Step.Reduce(Place left, Place right, Place target, long length)) {
      set(REDUCE, length).from(left).into(target);
      other = right.slot();
      otherAt = right.offset();
    }
  }

  /** Returns the quick way of a message that is known to be short. */
  Express express() {
    return Objects.requireNonNull(express);
  }

  boolean receives() {
    return kind == RECEIVE || kind == RECEIVE_AND_REDUCE;
  }

  /** Leaves a message's payload out, as the peer has the same memory. */
  void dropPayload() {
    if (kind <= RECEIVE) {
      bytes = 0;
    }
  }

  /** Finds the quick way for a short message. */
  void connect(Engine engine) {
    if (kind <= RECEIVE_AND_REDUCE && bytes <= Express.LONGEST) {
      express = engine.expressTo(peer);
    }
  }

  private Instruction set(int kind, long bytes) {
    this.kind = kind;
    this.bytes = bytes;
    return this;
  }

  private Instruction message(int kind, long bytes, Context context, int rank, int receiver) {
    this.rank = rank;
    peer = context.peer(rank);
    envelope = context.collectiveEnvelope(receiver);
    return set(kind, bytes);
  }

  private Instruction from(Place place) {
    from = place.slot();
    fromAt = place.offset();
    return this;
  }

  private Instruction into(Place place) {
    into = place.slot();
    intoAt = place.offset();
    return this;
  }
}
