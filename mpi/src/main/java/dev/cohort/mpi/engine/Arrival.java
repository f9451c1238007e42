package dev.cohort.mpi.engine;

import java.lang.foreign.MemorySegment;

/** A message that came before its receive: the payload so far, or the ticket that fetches it. */
public final class Arrival extends Matchable implements Incoming {
  final MemorySegment payload;
  int ticket;
  int filled;

  /** Where an offered payload lies in the shared heap, if it does. */
  long block;

  long offset;

  Arrival(int capacity) {
    payload = MemorySegment.ofArray(new long[capacity / Long.BYTES]);
  }

  /** Returns whether this can be received with no more help from its sender. */
  boolean isWhole() {
    return ticket == Frames.NO_TICKET && filled == length;
  }

  @Override
  protected void begin(Engine engine) {
    engine.early.add(this);
  }

  @Override
  public boolean take(MemorySegment piece, long at, int bytes, Engine engine) {
    Protocol.require(bytes <= length - filled, "a message longer than it said");
    MemorySegment.copy(piece, at, payload, filled, bytes);
    filled += bytes;
    return filled == length;
  }
}
