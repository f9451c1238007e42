package dev.cohort.omp.cluster.page;

import dev.cohort.omp.cluster.wire.Cells;
import dev.cohort.omp.cluster.wire.Diff;
import dev.cohort.omp.cluster.wire.Elements;
import dev.cohort.omp.cluster.wire.In;
import java.lang.invoke.VarHandle;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one node knows of a large array's pages. Once the master has collected the array, nothing
 * can read it on any node, and its data is dropped silently.
 */
public final class PagedArray extends WeakReference<Object> implements Cells {
  /** An array of up to this many elements is small, and has no pages. */
  public static final int SMALL = 64;

  static final int SHIFT = 9;

  /** The elements of a page: 4 KiB of doubles. */
  static final int PAGE = 1 << SHIFT;

  /** The copy is stale. */
  static final byte NONE = 0;

  /** The home has sent the copy unasked, and no guard has wanted it yet. */
  static final byte UNUSED = 1;

  /** The right to read a page. */
  public static final byte READ = 2;

  /** The right to read and write a page. */
  public static final byte WRITE = 3;

  /** At the home: another node may have a copy, so writing needs a notice. */
  static final int LENT = 1;

  /** The page is on the list for the next synchronisation. */
  static final int DIRTY = 2;

  /** A diff has gone to the home since the last barrier. */
  static final int FLUSHED = 4;

  /** Several nodes have written it between two barriers. All nodes agree on this. */
  static final int CONTENDED = 8;

  /** It has been fetched before, and so is likely to be wanted again. */
  static final int FETCHED = 16;

  /**
   * The last copy that came unasked was never used. A fetch costs more, so it takes two to stop.
   */
  static final int WASTED = 32;

  final int hash;
  final int length;
  final Elements type;
  final int[] homes;

  /** At the home: a bit for each of the first 64 nodes that gets the page whenever it changes. */
  final long[] subscribers;

  private final int node;
  private final PageTable table;
  private final byte[] @Nullable [] twins;
  private final byte[] rights;
  private final byte[] flags;
  private volatile int unreadable;
  private volatile int unwritable;

  /** Zero until other nodes know of the array. */
  long id;

  String name = "an array";
  int readPins;
  int writePins;

  /** Holds the array while another node may hand it to this one. */
  @Nullable Object kept;

  PagedArray(Object array, int node, PageTable table, ReferenceQueue<Object> collected) {
    super(array, collected);
    this.node = node;
    this.table = table;
    hash = System.identityHashCode(array);
    length = Array.getLength(array);
    type = Elements.in(array);
    int pages = ((length - 1) >> SHIFT) + 1;
    homes = new int[pages];
    twins = new byte[pages][];
    subscribers = new long[pages];
    rights = new byte[pages];
    flags = new byte[pages];
    Arrays.fill(homes, node);
    Arrays.fill(rights, WRITE);
  }

  /** Returns whether an object is a large array of primitives. */
  public static boolean suits(@Nullable Object object) {
    return object != null
        && object.getClass().isArray()
        && !(object instanceof Object[])
        && Array.getLength(object) > SMALL;
  }

  /** Returns whether the elements from first to last, which must exist, may be used now. */
  boolean allows(int first, int last, byte right) {
    if ((right == READ ? unreadable : unwritable) == 0) {
      return true;
    }
    for (int page = first >> SHIFT; page <= last >> SHIFT; page++) {
      if (rights[page] < right) {
        return false;
      }
    }
    VarHandle.acquireFence();
    return true;
  }

  int pages() {
    return rights.length;
  }

  byte right(int page) {
    return rights[page];
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Writers hold the monitor of Pages.
  void setRight(int page, byte right) {
    byte old = rights[page];
    VarHandle.releaseFence();
    rights[page] = right;
    if ((right < READ) != (old < READ)) {
      unreadable += right < READ ? 1 : -1;
    }
    if ((right < WRITE) != (old < WRITE)) {
      unwritable += right < WRITE ? 1 : -1;
      table.countUnwritable(hash, right < WRITE ? 1 : -1);
    }
  }

  boolean is(int page, int flag) {
    return (flags[page] & flag) != 0;
  }

  void set(int page, int flag, boolean on) {
    flags[page] = (byte) (on ? flags[page] | flag : flags[page] & ~flag);
  }

  boolean atHome(int page) {
    return homes[page] == node;
  }

  boolean isPinned() {
    return readPins + writePins > 0;
  }

  /** Returns the number of elements in a run of pages. */
  int elements(int first, int end) {
    return (int) Math.min(length, (long) end << SHIFT) - (first << SHIFT);
  }

  /** Returns the bytes of a page, each read once, from an array in which it starts at an index. */
  private byte[] image(int page, @Nullable Object array, int start) {
    int count = elements(page, page + 1);
    byte[] image = new byte[count * type.width];
    if (array != null) {
      type.copyOut(array, start, count, image, 0);
    }
    return image;
  }

  void makeTwin(int page) {
    twins[page] = image(page, get(), page << SHIFT);
  }

  boolean hasTwin(int page) {
    return twins[page] != null;
  }

  void dropTwin(int page) {
    twins[page] = null;
  }

  /** Returns what has changed since the twin was made, and makes a new one. */
  @Nullable Diff takeDiff(int page) {
    if (refersTo(null)) {
      return null;
    }
    byte[] twin = Objects.requireNonNull(twins[page]);
    makeTwin(page);
    return Diff.between(twin, Objects.requireNonNull(twins[page]), type);
  }

  void applyDiff(int page, In diff) {
    Object array = get();
    if (array != null) {
      Diff.apply(diff, type, array, page << SHIFT, twins[page]);
    }
  }

  /** Returns a run of pages as it is now, since threads may go on writing it. */
  Object snapshot(int first, int end) {
    Object copy = type.newArray(elements(first, end));
    Object array = get();
    if (array != null) {
      System.arraycopy(array, first << SHIFT, copy, 0, elements(first, end));
    }
    return copy;
  }

  /** Takes in a page of the home's {@link #snapshot}, but keeps what this node has changed. */
  void merge(int page, Object snapshot, int start) {
    Object array = get();
    byte[] twin = twins[page];
    if (twin != null) {
      Diff news = Diff.between(twin, image(page, snapshot, start), type);
      if (news != null) {
        applyDiff(page, news.runs().read());
      }
    } else if (array != null) {
      System.arraycopy(snapshot, start, array, page << SHIFT, elements(page, page + 1));
    }
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public String name(int cell) {
    return name + "[" + cell + "]";
  }

  @Override
  public Elements type(int cell) {
    return type;
  }

  @Override
  public long bits(int cell) {
    return type.bitsAt(Objects.requireNonNull(get()), cell);
  }

  @Override
  public void store(int cell, long bits) {
    Object array = get();
    if (array != null) {
      type.store(array, cell, bits);
    }
  }

  @Override
  public void remember(int cell, long bits) {
    byte[] twin = twins[cell >> SHIFT];
    if (twin != null) {
      type.patch(twin, cell & (PAGE - 1), bits);
    }
  }

  @Override
  public boolean isHome(int cell) {
    return atHome(cell >> SHIFT);
  }
}
