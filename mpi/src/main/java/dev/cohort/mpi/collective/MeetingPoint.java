package dev.cohort.mpi.collective;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * One rank's view of the cache line on which two ranks meet. The second to come takes the line with
 * it to the next meeting, so each meeting moves it about once.
 *
 * <pre>
 * | twice the arrivals so far, plus 1 if the first sleeps | each rank's group, for even and odd turns |
 * 0                                                       4
 * </pre>
 *
 * <p>A rank writes its group before it arrives, and cannot write that word again until the other
 * has arrived once more, so the other reads it safely in between.
 */
final class MeetingPoint {
  static final int BYTES = 128;

  enum Outcome {
    MET,
    /** The caller came first and has waited enough. A message will tell it of the other. */
    MUST_SLEEP,
    MUST_WAKE
  }

  private static final VarHandle COUNT = JAVA_INT.varHandle();
  private static final int ARRIVAL = 2;
  private static final int ASLEEP = 1;
  private static final int SPINS = 512;
  private static final int YIELDS = 16;

  private final MemorySegment line;
  private final int ownGroups;
  private final int theirGroups;
  private final int[] written = new int[2];
  private int turn;

  MeetingPoint(MemorySegment line, boolean lower) {
    this.line = line;
    ownGroups = lower ? 1 : 3;
    theirGroups = lower ? 3 : 1;
  }

  Outcome arrive(int group, boolean crowded) {
    int empty = 2 * ARRIVAL * turn++;
    if (written[turn & 1] != group) {
      written[turn & 1] = group;
      line.setAtIndex(JAVA_INT, ownGroups + (turn & 1), group);
    }
    int before = (int) COUNT.getAndAdd(line, 0L, ARRIVAL);
    if (before == empty) {
      return await(empty + ARRIVAL, crowded);
    }
    if ((before & ASLEEP) == 0) {
      return Outcome.MET;
    }
    var _ = (int) COUNT.getAndAdd(line, 0L, -ASLEEP);
    return Outcome.MUST_WAKE;
  }

  private Outcome await(int alone, boolean crowded) {
    for (int tries = crowded ? SPINS : 0; tries < SPINS + YIELDS; tries++) {
      if ((int) COUNT.getAcquire(line, 0L) != alone) {
        return Outcome.MET;
      }
      if (tries < SPINS) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
    return COUNT.compareAndSet(line, 0L, alone, alone + ASLEEP) ? Outcome.MUST_SLEEP : Outcome.MET;
  }

  /** Returns the group for which the other rank came to the last meeting. */
  int theirGroup() {
    return line.getAtIndex(JAVA_INT, theirGroups + (turn & 1));
  }
}
