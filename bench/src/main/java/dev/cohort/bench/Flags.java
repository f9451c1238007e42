package dev.cohort.bench;

import dev.cohort.mpi.BarrierGroup;
import dev.cohort.mpi.Comm;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.List;

/** A barrier group of ranks 0 and 1, and its floor: each raises a flag and spins on the other's. */
final class Flags {
  private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();

  /** On one cache line, which is quicker than on two. */
  private static final long APART = Long.BYTES;

  private final Comm world;
  private final int rank;
  private final BarrierGroup pair;
  private MemorySegment flags = MemorySegment.NULL;
  private long turn;

  Flags(Comm world) {
    this.world = world;
    rank = world.rank();
    pair = world.barrierGroup(0, 1);
  }

  List<Case> cases() {
    return List.of(
        new Case("barrier_group", this::meet, () -> true, Metric.PER_CALL, 1, List.of(0L)),
        new Case("flags", this::exchange, () -> true, Metric.PER_CALL, 1, List.of(0L), this::open));
  }

  private void meet() {
    if (rank < 2) {
      pair.await();
    }
  }

  private Runnable open() {
    flags = CacheLine.share(world, APART + Long.BYTES);
    turn = 0;
    return () -> {};
  }

  private void exchange() {
    if (rank < 2) {
      WORD.setRelease(flags, APART * rank, ++turn);
      while ((long) WORD.getAcquire(flags, APART * (1 - rank)) < turn) {}
    }
  }
}
