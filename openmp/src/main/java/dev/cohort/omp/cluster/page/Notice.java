package dev.cohort.omp.cluster.page;

import dev.cohort.omp.cluster.wire.Diff;
import dev.cohort.omp.cluster.wire.Elements;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
import org.jspecify.annotations.Nullable;

/** What a node tells all at a barrier, of a run of an array's pages that it has written. */
final class Notice implements Comparable<Notice> {
  enum How {
    /** The home has written. */
    HOME,
    /** Another node has, and its diff follows. It is of one page. */
    DIFF,
    /** Another node has, and only the home will see its diffs. */
    BARE,
    /** Another node has written what was there. As its home it could do that without a twin. */
    SAME
  }

  private static final How[] HOWS = How.values();
  private static final Elements[] TYPES = Elements.values();

  final int writer;
  final How how;
  final long array;
  final int first;
  int end;

  /** A bit for each node to which the home sends the pages, and their elements' type and count. */
  long subscribers;

  Elements type = Elements.BYTE;
  int elements;

  /** Whether the home's pages have come into this node's array. */
  boolean taken;

  /** See {@link Diff}. */
  @Nullable In diff;

  Notice(int writer, How how, long array, int first, int end) {
    this.writer = writer;
    this.how = how;
    this.array = array;
    this.first = first;
    this.end = end;
  }

  static Notice read(int writer, In in) {
    Notice notice = new Notice(writer, in.getEnum(HOWS), in.getLong(), in.getInt(), in.getInt());
    if (notice.how == How.HOME) {
      notice.subscribers = in.getLong();
      notice.type = in.getEnum(TYPES);
      notice.elements = in.getInt();
    } else if (notice.how == How.DIFF) {
      notice.diff = in.getPart();
    }
    return notice;
  }

  void write(Out out) {
    out.putEnum(how).putLong(array).putInt(first).putInt(end);
    if (how == How.HOME) {
      out.putLong(subscribers).putEnum(type).putInt(elements);
    } else if (diff != null) {
      out.putPart(diff);
    }
  }

  boolean goesTo(int node) {
    return node < Long.SIZE && (subscribers >>> node & 1) != 0;
  }

  @Override
  public int compareTo(Notice other) {
    return array != other.array
        ? Long.compare(array, other.array)
        : Integer.compare(first, other.first);
  }
}
