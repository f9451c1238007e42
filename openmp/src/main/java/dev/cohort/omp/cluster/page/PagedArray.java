package dev.cohort.omp.cluster.page;

import dev.cohort.omp.cluster.wire.Cells;
import dev.cohort.omp.cluster.wire.Diff;
import dev.cohort.omp.cluster.wire.Elements;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Out;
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
  final byte[] @Nullable [] twins;

  /** At the home: a bit for each of the first 64 nodes that gets the page whenever it changes. */
  final long[] subscribers;

  private final int node;
  private final PageTable table;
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

  private int elements(int page) {
    return Math.min(PAGE, length - (page << SHIFT));
  }

  int bytes(int page) {
    return elements(page) * type.width;
  }

  /** Returns the bytes of a page, each read once. */
  byte[] image(int page) {
    byte[] image = new byte[bytes(page)];
    Object array = get();
    if (array != null) {
      type.copyOut(array, page << SHIFT, elements(page), image, 0);
    }
    return image;
  }

  /** Returns what has changed since the twin was made, and makes a new one. */
  @Nullable Out takeDiff(int page) {
    if (refersTo(null)) {
      return null;
    }
    byte[] twin = Objects.requireNonNull(twins[page]);
    byte[] now = image(page);
    twins[page] = now;
    return Diff.between(twin, now, type);
  }

  void applyDiff(int page, In diff) {
    Object array = get();
    if (array != null) {
      Diff.apply(diff, type, array, page << SHIFT, twins[page]);
    }
  }

  void writePage(int page, Out out) {
    Object array = get();
    if (array == null) {
      out.putElements(Elements.BYTE, image(page), 0, bytes(page));
    } else {
      out.putElements(type, array, page << SHIFT, elements(page));
    }
  }

  /** Takes in the home's page, but keeps what this node has changed. */
  void readPage(int page, In in) {
    Object array = get();
    byte[] twin = twins[page];
    if (array != null && twin == null) {
      in.getElements(type, array, page << SHIFT, elements(page));
      return;
    }
    byte[] theirs = in.getBytes(bytes(page));
    Out news = twin == null ? null : Diff.between(twin, theirs, type);
    if (news != null) {
      applyDiff(page, news.read());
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
    return Elements.bitsAt(Objects.requireNonNull(get()), cell);
  }

  @Override
  public void store(int cell, long bits) {
    Object array = get();
    if (array != null) {
      Array.set(array, cell, type.box(bits));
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
