package dev.cohort.omp.cluster.page;

import static dev.cohort.omp.cluster.page.PagedArray.DIRTY;
import static dev.cohort.omp.cluster.page.PagedArray.FETCHED;
import static dev.cohort.omp.cluster.page.PagedArray.LENT;
import static dev.cohort.omp.cluster.page.PagedArray.NONE;
import static dev.cohort.omp.cluster.page.PagedArray.READ;
import static dev.cohort.omp.cluster.page.PagedArray.SHIFT;
import static dev.cohort.omp.cluster.page.PagedArray.WRITE;

import dev.cohort.mpi.Buf;
import dev.cohort.omp.cluster.wire.Diff;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Kind;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.cluster.wire.Post;
import dev.cohort.omp.cluster.wire.Post.Letter;
import dev.cohort.omp.cluster.wire.Stats.Count;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A node's large arrays: it gets rights for its own threads, and serves as a home.
 *
 * <p>The node's lock is held through each fault and each synchronisation, so they never overlap.
 * This object's monitor guards rights and flags against the handlers, and is never held in a wait.
 */
public final class Pages {
  private static final int PAGES_PER_FETCH = 256;

  final Post post;

  /** The arrays that have pages to report at the next synchronisation. */
  final Set<PagedArray> dirty = new LinkedHashSet<>();

  /** Whether the node's threads are all stopped, and their writes reported. */
  boolean quiet;

  private final Lock nodeLock;
  private final PageTable table = new PageTable();
  private final Map<Long, PagedArray> byId = new ConcurrentHashMap<>();
  private final Set<PagedArray> pinned = new LinkedHashSet<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  private boolean allPinned;

  /** Starts with no arrays. */
  public Pages(Post post, Lock nodeLock) {
    this.post = post;
    this.nodeLock = nodeLock;
    post.handle(Kind.FETCH, this::lend);
    post.handle(Kind.DIFFS, this::takeDiffs);
    post.handle(Kind.UNSUBSCRIBE, this::unsubscribe);
  }

  /** Returns an array's pages, or null if it is this node's alone. */
  public @Nullable PagedArray find(Object array) {
    return table.find(array);
  }

  /** Returns the variable through which an array became shared, or null if it is not. */
  public @Nullable String nameOf(Object array) {
    PagedArray paged = table.find(array);
    return paged == null || paged.id == 0 ? null : paged.name;
  }

  /** Returns the array that has this number, unless the master has collected it. */
  public @Nullable PagedArray withId(long id) {
    return byId.get(id);
  }

  /** Gives this node a right to the elements from first to last, until the next barrier. */
  public void need(Object array, int first, int last, byte right) {
    PagedArray paged = table.mayLackRights(array) ? table.find(array) : null;
    if (paged != null && first <= last && !paged.allows(first, last, right)) {
      acquire(paged, first, last, right);
    }
  }

  private void acquire(PagedArray array, int first, int last, byte right) {
    int from = first >> SHIFT;
    int to = (last >> SHIFT) + 1;
    nodeLock.lock();
    try {
      fetch(array, from, to, page -> array.right(page) == NONE);
      synchronized (this) {
        for (int page = from; page < to; page++) {
          if (array.right(page) < right) {
            grant(array, page, right);
          }
        }
      }
    } finally {
      nodeLock.unlock();
    }
  }

  private void grant(PagedArray array, int page, byte right) {
    if (right == WRITE && !array.atHome(page)) {
      array.makeTwin(page);
      markDirty(array, page);
    } else if (right == WRITE && array.is(page, LENT)) {
      markDirty(array, page);
    }
    array.setRight(page, right);
  }

  void markDirty(PagedArray array, int page) {
    array.set(page, DIRTY, true);
    dirty.add(array);
  }

  /** Brings the wanted pages of a range from their homes, a run at a time. */
  void fetch(PagedArray array, int from, int to, IntPredicate wanted) {
    for (int first = from; first < to; first++) {
      if (!wanted.test(first)) {
        continue;
      }
      int home = array.homes[first];
      int end = first + 1;
      while (end < Math.min(to, first + PAGES_PER_FETCH)
          && array.homes[end] == home
          && wanted.test(end)) {
        end++;
      }
      fetchRun(array, first, end);
      first = end - 1;
    }
  }

  private void fetchRun(PagedArray array, int first, int end) {
    Out request = new Out().putLong(array.id).putInt(first).putInt(end);
    request.putBoolean(array.is(first, FETCHED) && !array.isPinned());
    // Pages that no thread may be using come straight into the array.
    Object data = array.get();
    for (int page = first; page < end; page++) {
      data = array.right(page) == NONE ? data : null;
    }
    int count = array.elements(first, end);
    Object into = data == null ? array.type.newArray(count) : data;
    Buf<?> elements = array.type.slice(into, data == null ? 0 : first << SHIFT, count);
    post.freight.order(array.homes[first], Kind.FETCH, request, elements);
    synchronized (this) {
      for (int page = first; page < end; page++) {
        if (data == null) {
          array.merge(page, into, (page - first) << SHIFT);
        }
        array.set(page, FETCHED, true);
      }
    }
    post.stats.add(Count.PAGES_FETCHED, end - first);
  }

  private synchronized void lend(Letter letter) {
    In request = letter.body();
    PagedArray array = byId.get(request.getLong());
    int first = request.getInt();
    int end = request.getInt();
    boolean subscribes = request.getBoolean() && letter.sender() < Long.SIZE;
    if (array == null) {
      post.freight.deliver(letter.sender(), Buf.empty());
      return;
    }
    for (int page = first; page < end; page++) {
      array.set(page, LENT, true);
      array.subscribers[page] |= subscribes ? 1L << letter.sender() : 0;
      // Until now the home wrote this page without notices, and it may be doing so still.
      if (array.right(page) == WRITE && quiet && array.writePins == 0) {
        array.setRight(page, READ);
      } else if (array.right(page) == WRITE) {
        markDirty(array, page);
      }
    }
    Buf<?> elements = array.type.slice(array.snapshot(first, end), 0, array.elements(first, end));
    post.freight.deliver(letter.sender(), elements);
  }

  /** Returns the runs of a diff that is about to be sent. */
  Out counted(Diff diff) {
    Out runs = diff.runs();
    post.stats.add(Count.DIFF_BYTES, runs.size());
    return runs;
  }

  private void takeDiffs(Letter letter) {
    applyDiffs(letter.body());
    post.reply(letter, new Out());
  }

  synchronized void applyDiffs(In diffs) {
    while (diffs.hasMore()) {
      PagedArray array = byId.get(diffs.getLong());
      int page = diffs.getInt();
      In diff = diffs.getPart();
      if (array != null) {
        array.applyDiff(page, diff);
      }
    }
  }

  private synchronized void unsubscribe(Letter letter) {
    for (In pages = letter.body(); pages.hasMore(); ) {
      PagedArray array = byId.get(pages.getLong());
      int page = pages.getInt();
      if (array != null) {
        array.subscribers[page] &= ~(1L << letter.sender());
      }
    }
  }

  /** Says that the node's threads are about to run again, after a barrier. */
  public synchronized void resume() {
    quiet = false;
  }

  /** Returns the number of an array that other nodes know, or zero. They may use it from now on. */
  public long mention(Object array) {
    PagedArray paged = table.find(array);
    if (paged == null || paged.id == 0) {
      return 0;
    }
    paged.kept = array;
    return paged.id;
  }

  /** Makes one of this node's own arrays known under a number, with all its pages at home here. */
  public synchronized void export(Object array, long id, String name) {
    PagedArray paged = register(array, id, name);
    for (int page = 0; page < paged.pages(); page++) {
      if (paged.writePins > 0) {
        markDirty(paged, page);
      } else if (quiet) {
        paged.setRight(page, READ);
      }
    }
  }

  /** Makes a new array the stand-in for another node's. */
  public synchronized void adopt(Object array, long id, String name, int home) {
    PagedArray paged = register(array, id, name);
    for (int page = 0; page < paged.pages(); page++) {
      paged.homes[page] = home;
      paged.setRight(page, NONE);
    }
  }

  private PagedArray register(Object array, long id, String name) {
    PagedArray paged = entry(array);
    paged.id = id;
    paged.name = name;
    paged.kept = array;
    byId.put(id, paged);
    if (allPinned) {
      addPin(paged, WRITE, 1);
    }
    return paged;
  }

  private PagedArray entry(Object array) {
    PagedArray paged = table.find(array);
    if (paged == null) {
      paged = new PagedArray(array, post.node, table, collected);
      table.add(paged);
    }
    return paged;
  }

  /** Keeps a right to a whole array across barriers, for code that has no guards. */
  public void pin(Object array, byte right) {
    nodeLock.lock();
    try {
      PagedArray paged;
      synchronized (this) {
        paged = entry(array);
        addPin(paged, right, 1);
      }
      hold(paged);
    } finally {
      nodeLock.unlock();
    }
  }

  /** Answers a {@link #pin}. */
  public synchronized void unpin(Object array, byte right) {
    addPin(entry(array), right, -1);
  }

  private void addPin(PagedArray array, byte right, int count) {
    if (right == WRITE) {
      array.writePins += count;
    } else {
      array.readPins += count;
    }
    if (array.isPinned()) {
      pinned.add(array);
    } else {
      pinned.remove(array);
    }
  }

  /** Says whether threads outside the team may be using any array, even during a barrier. */
  public void pinAll(boolean on) {
    if (on != allPinned) {
      synchronized (this) {
        allPinned = on;
        byId.values().forEach(array -> addPin(array, WRITE, on ? 1 : -1));
      }
      holdPinned();
    }
  }

  /** Gives the pinned arrays their rights. */
  public void holdPinned() {
    List<PagedArray> arrays;
    synchronized (this) {
      if (pinned.isEmpty()) {
        return;
      }
      arrays = List.copyOf(pinned);
    }
    arrays.forEach(this::hold);
  }

  private void hold(PagedArray array) {
    if (array.id == 0 || array.refersTo(null)) {
      return;
    }
    acquire(array, 0, array.length - 1, array.writePins > 0 ? WRITE : READ);
    synchronized (this) {
      // With a notice at every barrier, no home moves away from a node that may be writing.
      for (int page = 0; page < array.pages() && array.writePins > 0; page++) {
        markDirty(array, page);
      }
    }
  }

  /** On the master: lets the collector have the arrays that the program does not hold. */
  public void keepOnly(Set<Object> reachable) {
    for (PagedArray array : byId.values()) {
      Object data = array.get();
      array.kept = reachable.contains(data) ? data : null;
    }
  }

  /** Forgets the arrays that have been collected, and returns the numbers of the shared ones. */
  public List<Long> reap() {
    List<Long> ids = new ArrayList<>();
    for (Reference<?> gone; (gone = collected.poll()) != null; ) {
      PagedArray array = (PagedArray) gone;
      forget(array);
      if (array.id != 0) {
        ids.add(array.id);
      }
    }
    return ids;
  }

  /** Drops an array that no node can reach. */
  public synchronized void forget(PagedArray array) {
    array.kept = null;
    array.clear();
    for (int page = 0; page < array.pages(); page++) {
      array.setRight(page, WRITE);
    }
    byId.remove(array.id);
    dirty.remove(array);
    pinned.remove(array);
  }
}
