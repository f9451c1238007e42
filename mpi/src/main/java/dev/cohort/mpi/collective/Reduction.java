package dev.cohort.mpi.collective;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.engine.Receive;
import dev.cohort.mpi.transport.Link;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A receive that can combine each piece with local data, straight out of the transport. */
final class Reduction implements Receive.Consumer {
  final Receive receive;

  /** The stamp that the receive expects. */
  int signature;

  private final Schedule schedule;
  private final Span theirs = new Span();
  private @Nullable Instruction step;

  /** Whether pieces may cut the operator's units, so that the message is collected first. */
  private boolean collects;

  Reduction(Schedule schedule, Receive receive) {
    this.schedule = schedule;
    this.receive = receive;
  }

  Reduction set(Instruction step) {
    this.step = step;
    long unit = schedule.reducer().unit();
    collects = unit > Link.GRAIN || Long.bitCount(unit) != 1;
    if (collects) {
      theirs.scratch(step.bytes);
    }
    return this;
  }

  @Override
  public void take(long offset, MemorySegment piece, long at, int bytes) {
    Instruction step = Objects.requireNonNull(this.step);
    if (collects) {
      theirs.unpack(offset, bytes, piece, at);
      if (offset + bytes == step.bytes) {
        combine(step, 0, step.bytes);
        theirs.close(0);
      }
    } else {
      theirs.wrap(piece, at, bytes);
      combine(step, offset, bytes);
    }
  }

  @Override
  public boolean takesAnyOrder() {
    return !collects;
  }

  private void combine(Instruction step, long offset, long bytes) {
    Span mine = schedule.span(step.from);
    long mineAt = step.fromAt + offset;
    if (step.peerFirst) {
      schedule.combine(theirs, 0, mine, mineAt, step, offset, bytes);
    } else {
      schedule.combine(mine, mineAt, theirs, 0, step, offset, bytes);
    }
  }
}
