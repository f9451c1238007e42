package dev.cohort.omp.cluster.wire;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The runs of elements in which two images of a page differ. It never holds an unchanged element,
 * which another writer may have changed.
 */
public final class Diff {
  private final byte[] before;
  private final byte[] after;
  private final int width;

  private Diff(byte[] before, byte[] after, Elements type) {
    this.before = before;
    this.after = after;
    width = type.width;
  }

  /** Returns what makes {@code after} of {@code before}, or null if they are the same. */
  public static @Nullable Diff between(byte[] before, byte[] after, Elements type) {
    return Arrays.equals(before, after) ? null : new Diff(before, after, type);
  }

  /** Finds the runs, which a page's sole writer is spared. */
  public Out runs() {
    Out runs = new Out();
    for (int at = 0; at < after.length; ) {
      int same = Arrays.mismatch(before, at, after.length, after, at, after.length);
      if (same < 0) {
        break;
      }
      int start = at + same - same % width;
      at = start + width;
      while (at < after.length && differs(at)) {
        at += width;
      }
      runs.putChar(start / width).putBytes(after, start, at - start);
    }
    return runs;
  }

  private boolean differs(int at) {
    return switch (width) {
      case Long.BYTES -> (long) Out.LONG.get(before, at) != (long) Out.LONG.get(after, at);
      case Integer.BYTES -> (int) Out.INT.get(before, at) != (int) Out.INT.get(after, at);
      default -> before[at] != after[at] || before[at + width - 1] != after[at + width - 1];
    };
  }

  /** Changes the page that starts at an element of an array, and its image if there is one. */
  public static void apply(
      In runs, Elements type, Object array, int from, byte @Nullable [] image) {
    while (runs.hasMore()) {
      int start = runs.getChar();
      int bytes = runs.getInt();
      int at = runs.skip(bytes);
      type.copyIn(runs.array(), at, array, from + start, bytes / type.width);
      if (image != null) {
        System.arraycopy(runs.array(), at, image, start * type.width, bytes);
      }
    }
  }
}
