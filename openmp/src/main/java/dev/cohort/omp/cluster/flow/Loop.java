package dev.cohort.omp.cluster.flow;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The code from a label to the last jump back to it. It is entered only at that label. */
public final class Loop {
  /** The position of its label. */
  public final int start;

  int end;

  /** The slots of the variables that it assigns. */
  final BitSet assigned = new BitSet();

  /** The variables as it is entered. */
  @Nullable Value[] entry = {};

  /** The variables at each jump back. */
  final List<@Nullable Value[]> repeats = new ArrayList<>();

  Loop(int start, int end) {
    this.start = start;
    this.end = end;
  }

  /** Returns whether a position is in it. */
  public boolean contains(int at) {
    return start <= at && at <= end;
  }

  /** Returns the slot of a variable that has a value as the loop is entered, or -1. */
  int slotOf(Value value) {
    for (int slot = 0; slot < entry.length; slot++) {
      if (value.equals(entry[slot])) {
        return slot;
      }
    }
    return -1;
  }
}
