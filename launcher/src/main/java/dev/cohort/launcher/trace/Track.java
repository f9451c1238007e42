package dev.cohort.launcher.trace;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a timeline: calls of one rank that follow each other, usually those of one thread. */
record Track(int rank, int lane, String thread, List<Call> calls) {
  /** Returns the index of the last call that has begun by some time, or -1. */
  int lastBy(long time) {
    int low = 0;
    for (int high = calls.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (calls.get(middle).start <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  /** Returns the call that is under way at some time. */
  @Nullable Call at(long time) {
    int index = lastBy(time);
    return index >= 0 && calls.get(index).end >= time ? calls.get(index) : null;
  }
}
