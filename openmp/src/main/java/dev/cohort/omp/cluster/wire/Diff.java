package dev.cohort.omp.cluster.wire;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The runs of elements in which two images of a page differ. It never holds an unchanged element,
 * which another writer may have changed.
 */
public final class Diff {
  private Diff() {}

  /** Returns what makes {@code after} of {@code before}, or null if they are the same. */
  public static @Nullable Out between(byte[] before, byte[] after, Elements type) {
    int width = type.width;
    Out runs = null;
    for (int at = 0; at < after.length; ) {
      int same = Arrays.mismatch(before, at, after.length, after, at, after.length);
      if (same < 0) {
        break;
      }
      int start = at + same - same % width;
      at = start + width;
      while (at < after.length && differs(before, after, at, width)) {
        at += width;
      }
      runs = runs == null ? new Out() : runs;
      runs.putChar(start / width).putBytes(after, start, at - start);
    }
    return runs;
  }

  private static boolean differs(byte[] before, byte[] after, int at, int width) {
    for (int i = at; i < at + width; i++) {
      if (before[i] != after[i]) {
        return true;
      }
    }
    return false;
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
