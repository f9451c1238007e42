package dev.cohort.omp.cluster.page;

import static dev.cohort.omp.cluster.page.PagedArray.CONTENDED;
import static dev.cohort.omp.cluster.page.PagedArray.DIRTY;
import static dev.cohort.omp.cluster.page.PagedArray.FETCHED;
import static dev.cohort.omp.cluster.page.PagedArray.FLUSHED;
import static dev.cohort.omp.cluster.page.PagedArray.LENT;
import static dev.cohort.omp.cluster.page.PagedArray.NONE;
import static dev.cohort.omp.cluster.page.PagedArray.READ;
import static dev.cohort.omp.cluster.page.PagedArray.UNUSED;
import static dev.cohort.omp.cluster.page.PagedArray.WASTED;

import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Kind;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.cluster.wire.Post;
import dev.cohort.omp.cluster.wire.Stats.Count;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What pages do at one barrier. Every node reads all write notices, so all decide alike.
 *
 * <p>A page's sole writer becomes its home, and sends no diff. A home sends a page that it has
 * written to the nodes that keep asking for it. Diffs of a page that had several writers before go
 * along with the notices. So a program that repeats itself needs one exchange, and no fetch.
 */
public final class BarrierNotices {
  private enum Notice {
    /** The home has written. */
    HOME,
    /** Another node has, and its diff follows. */
    DIFF,
    /** Another node has, and only the home will see its diff. */
    BARE,
    /** Another node has written what was there. As its home it could do that without a twin. */
    SAME
  }

  private static final Notice[] NOTICES = Notice.values();

  private record Page(PagedArray array, int number) {}

  /** What the notices say of a page. */
  private static final class Writers {
    int count;
    int last;
    int claims;
    int claimant;
    boolean home;
    boolean bare;
    final List<In> diffs = new ArrayList<>(0);
    @Nullable In copy;
    @Nullable Out ownDiff;
  }

  private final Pages pages;
  private final Post post;
  private final Out notices = new Out();
  private final Map<Integer, List<Page>> copies = new HashMap<>();
  private final Map<Page, Writers> written = new HashMap<>();
  private final Map<Integer, Out> lateDiffs = new HashMap<>();
  private final Map<Integer, Out> unsubscriptions = new HashMap<>();
  private final List<Page> stillWritable = new ArrayList<>();
  private final List<Page> staleButPinned = new ArrayList<>();
  private boolean needsLateDiffs;

  /** Begins a barrier: all the node's threads have stopped, and the caller has its lock. */
  public BarrierNotices(Pages pages) {
    this.pages = pages;
    post = pages.post;
  }

  /** Ends this node's rights to write, and makes its notices. */
  public void arrive() {
    synchronized (pages) {
      for (PagedArray array : pages.dirty) {
        for (int page = 0; page < array.pages(); page++) {
          if (array.is(page, DIRTY)) {
            report(array, page);
          }
        }
      }
      pages.dirty.clear();
      pages.quiet = true;
    }
  }

  private void report(PagedArray array, int page) {
    if (array.atHome(page)) {
      notices.putLong(array.id).putInt(page).putEnum(Notice.HOME);
      array.set(page, LENT, array.subscribers[page] != 0);
      for (long rest = array.subscribers[page]; rest != 0; rest &= rest - 1) {
        int node = Long.numberOfTrailingZeros(rest);
        copies.computeIfAbsent(node, _ -> new ArrayList<>()).add(new Page(array, page));
      }
    } else {
      Out diff = array.takeDiff(page);
      if (diff != null && array.is(page, CONTENDED) && !array.is(page, FLUSHED)) {
        notices.putLong(array.id).putInt(page).putEnum(Notice.DIFF).putPart(diff);
        post.stats.add(Count.DIFF_BYTES, diff.size());
      } else if (diff != null || array.is(page, FLUSHED)) {
        notices.putLong(array.id).putInt(page).putEnum(Notice.BARE);
        writers(array, page).ownDiff = diff;
      } else if (array.writePins == 0) {
        notices.putLong(array.id).putInt(page).putEnum(Notice.SAME);
      }
    }
    array.set(page, DIRTY | FLUSHED, false);
    if (array.writePins == 0) {
      array.twins[page] = null;
      array.setRight(page, READ);
    } else {
      // It stays writable, so it stays on the list.
      stillWritable.add(new Page(array, page));
    }
  }

  private static Out forNode(Map<Integer, Out> messages, int node, PagedArray array, int page) {
    return messages.computeIfAbsent(node, _ -> new Out()).putLong(array.id).putInt(page);
  }

  private Writers writers(PagedArray array, int page) {
    return written.computeIfAbsent(new Page(array, page), _ -> new Writers());
  }

  /** Ends a message with what a node, which may be this one, must {@link #read}. */
  public void writeFor(int node, Out message) {
    message.putPart(notices);
    for (Page page : copies.getOrDefault(node, List.of())) {
      message.putLong(page.array.id).putInt(page.number).putInt(page.array.bytes(page.number));
      page.array.writePage(page.number, message);
    }
  }

  /**
   * Reads a node's notices.
   *
   * @param copiesAreCurrent whether the homes' pages have stayed as they were when they were sent
   */
  public void read(int node, In message, boolean copiesAreCurrent) {
    for (In theirs = message.getPart(); theirs.hasMore(); ) {
      PagedArray array = pages.withId(theirs.getLong());
      int page = theirs.getInt();
      Notice notice = theirs.getEnum(NOTICES);
      Writers writers = array == null ? new Writers() : writers(array, page);
      if (notice == Notice.SAME) {
        writers.claims++;
        writers.claimant = node;
        continue;
      }
      writers.count++;
      writers.last = node;
      writers.home |= notice == Notice.HOME;
      writers.bare |= notice == Notice.BARE;
      if (notice == Notice.DIFF) {
        writers.diffs.add(theirs.getPart());
      }
    }
    while (copiesAreCurrent && message.hasMore()) {
      PagedArray array = pages.withId(message.getLong());
      int page = message.getInt();
      In copy = message.getPart();
      if (array != null) {
        writers(array, page).copy = copy;
        post.stats.add(Count.PAGES_FETCHED, 1);
      }
    }
  }

  /** Acts on all notices, and returns whether the nodes must now exchange {@link #diffsFor}. */
  public boolean settle() {
    synchronized (pages) {
      stillWritable.forEach(page -> pages.markDirty(page.array, page.number));
      written.forEach(
          (page, writers) -> {
            if (writers.count == 1 && !writers.home) {
              moveHome(page, writers.last);
            } else if (writers.count > 0) {
              merge(page, writers);
            } else if (writers.claims == 1) {
              moveHome(page, writers.claimant);
            }
          });
    }
    unsubscriptions.forEach((home, unread) -> post.send(home, Kind.UNSUBSCRIBE, unread));
    return needsLateDiffs;
  }

  private void moveHome(Page page, int writer) {
    PagedArray array = page.array;
    array.homes[page.number] = writer;
    array.subscribers[page.number] = 0;
    array.set(page.number, LENT | CONTENDED, false);
    if (writer == post.node) {
      array.twins[page.number] = null;
      post.stats.add(Count.HOME_MOVES, 1);
    } else {
      invalidate(page);
    }
  }

  private void merge(Page page, Writers writers) {
    PagedArray array = page.array;
    int number = page.number;
    int home = array.homes[number];
    if (writers.count > 1) {
      array.set(number, CONTENDED, true);
    }
    needsLateDiffs |= writers.bare;
    if (writers.ownDiff != null) {
      forNode(lateDiffs, home, array, number).putPart(writers.ownDiff);
      post.stats.add(Count.DIFF_BYTES, writers.ownDiff.size());
    }
    if (home != post.node) {
      boolean complete = writers.home ? writers.copy != null : array.right(number) != NONE;
      if (writers.bare || !complete || array.isPinned()) {
        invalidate(page);
        return;
      }
      if (writers.copy != null) {
        takeCopy(array, number, writers.copy);
      }
    }
    writers.diffs.forEach(diff -> array.applyDiff(number, diff));
  }

  private void takeCopy(PagedArray array, int page, In copy) {
    boolean unused = array.right(page) == UNUSED;
    if (unused && array.is(page, WASTED)) {
      array.set(page, FETCHED, false);
      forNode(unsubscriptions, array.homes[page], array, page);
    }
    array.set(page, WASTED, unused);
    drop(array, page);
    array.readPage(page, copy);
    array.setRight(page, UNUSED);
  }

  private void invalidate(Page page) {
    PagedArray array = page.array;
    if (array.writePins > 0 && array.twins[page.number] != null) {
      staleButPinned.add(page);
    } else {
      drop(array, page.number);
    }
  }

  private static void drop(PagedArray array, int page) {
    array.twins[page] = null;
    array.set(page, DIRTY, false);
    array.setRight(page, NONE);
  }

  /** Returns the diffs that a home still needs from this node. */
  public Out diffsFor(int home) {
    return lateDiffs.getOrDefault(home, new Out());
  }

  /** Applies another node's {@link #diffsFor} this one. */
  public void takeDiffs(In diffs) {
    pages.applyDiffs(diffs);
  }

  /** Ends the barrier, once this node serves its pages as they are after it. */
  public void depart() {
    for (Page page : staleButPinned) {
      pages.fetch(page.array, page.number, page.number + 1, _ -> true);
    }
    pages.holdPinned();
  }
}
