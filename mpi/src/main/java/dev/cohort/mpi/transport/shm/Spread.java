package dev.cohort.mpi.transport.shm;

import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.os.Scheduler;

/**
 * Spreads a crowd evenly over its processors, since the fullest sets the pace. Each rank notes on
 * its desk where it runs, and one that finds too many others there moves away.
 */
final class Spread {
  private static final long NOWHERE = 0;

  private final Mapping memory;
  private final Layout layout;
  private final int self;
  private final Scheduler scheduler;

  Spread(Mapping memory, Layout layout, int self, Scheduler scheduler) {
    this.memory = memory;
    this.layout = layout;
    this.self = self;
    this.scheduler = scheduler;
  }

  void look() {
    // While this rank moves, no other may count it and move too.
    memory.set(note(self), NOWHERE);
    long here = here();
    int sharers = 1;
    for (int rank = 0; rank < layout.ranks; rank++) {
      sharers += memory.get(note(rank)) == here ? 1 : 0;
    }
    if (here != NOWHERE) {
      scheduler.leaveIfOverfull(sharers, layout.ranks);
      memory.set(note(self), here());
    }
  }

  private long here() {
    return scheduler.processor() + 1L;
  }

  private long note(int rank) {
    return memory.origin() + layout.whereabouts(rank);
  }
}
