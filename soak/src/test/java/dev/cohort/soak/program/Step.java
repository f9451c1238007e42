package dev.cohort.soak.program;

import dev.cohort.mpi.Comm;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One rank's view of one step of a program. */
final class Step {
  /** Past the longest message that goes without waiting for its receive. */
  static final int MOST_CELLS = 40_000;

  final Comm comm;
  final int rank;
  final int size;

  /** Differs between the steps on one communicator. */
  final int number;

  /** All ranks must throw these alike. */
  final Dice shared;

  /** For the choices that no other rank needs to know. */
  final Dice own;

  private final long salt;
  private final List<Runnable> releases = new ArrayList<>();

  Step(Comm comm, int number, long seed) {
    this.comm = comm;
    this.number = number;
    rank = comm.rank();
    size = comm.size();
    shared = new Dice(seed);
    own = new Dice(shared.seed() + rank);
    salt = shared.seed();
  }

  /** Returns what a rank or a message holds at an index. */
  long value(int holder, int index) {
    long mixed = (salt + ((long) holder << 32) + index) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }

  /** Returns new cells in any layout. */
  Cells cells(int count) {
    return new Cells(this, count, own.pick(Cells.Layout.values()));
  }

  /** Returns new cells whose buffer has an instance for each, so that it divides into blocks. */
  Cells divisibleCells(int count) {
    return new Cells(this, count, Cells.Layout.divisible(own));
  }

  void atEnd(Runnable release) {
    releases.add(release);
  }

  void end() {
    releases.forEach(Runnable::run);
  }

  void expect(String what, Object actual, Object expected) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError(
          "%s: %s is %s, not %s, in step %d on %s"
              .formatted(RandomProgram.WRONG, what, actual, expected, number, comm));
    }
  }
}
