package dev.cohort.omp.cluster.page;

import static dev.cohort.omp.cluster.page.PagedArray.DIRTY;
import static dev.cohort.omp.cluster.page.PagedArray.FLUSHED;
import static dev.cohort.omp.cluster.page.PagedArray.NONE;
import static dev.cohort.omp.cluster.page.PagedArray.READ;

import dev.cohort.omp.cluster.wire.Diff;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Kind;
import dev.cohort.omp.cluster.wire.Out;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What pages do when a lock is released or taken. The node's other threads go on meanwhile. */
public final class LockNotices {
  private final Pages pages;

  /** The pages of which notices have been read, and which may be stale. */
  private final Map<PagedArray, BitSet> noticed = new HashMap<>();

  /** Works on a node's pages, under its lock. */
  public LockNotices(Pages pages) {
    this.pages = pages;
  }

  /** Brings this node's changes to their homes, and returns the write notices. */
  public Out release() {
    Out notices = new Out();
    Map<Integer, Out> diffs = new HashMap<>();
    synchronized (pages) {
      for (PagedArray array : pages.dirty) {
        for (int page = 0; page < array.pages(); page++) {
          if (array.is(page, DIRTY) && (array.atHome(page) || flush(array, page, diffs))) {
            notices.putLong(array.id).putInt(page);
          }
        }
      }
    }
    List<Integer> tickets = new ArrayList<>();
    diffs.forEach((home, some) -> tickets.add(pages.post.ask(home, Kind.DIFFS, some)));
    tickets.forEach(pages.post::awaitReply);
    return notices;
  }

  private boolean flush(PagedArray array, int page, Map<Integer, Out> diffs) {
    Diff diff = array.takeDiff(page);
    if (diff != null) {
      array.set(page, FLUSHED, true);
      Out forHome = diffs.computeIfAbsent(array.homes[page], _ -> new Out());
      forHome.putLong(array.id).putInt(page).putPart(pages.counted(diff));
    }
    return diff != null;
  }

  /** Reads another node's notices, for {@link #refresh}. */
  public void read(In notices) {
    while (notices.hasMore()) {
      PagedArray array = pages.withId(notices.getLong());
      int page = notices.getInt();
      if (array != null && !array.atHome(page)) {
        noticed.computeIfAbsent(array, _ -> new BitSet()).set(page);
      }
    }
  }

  /** Brings those pages up to date that a thread may be using, and drops the other copies. */
  public void refresh() {
    noticed.forEach(
        (array, stale) -> {
          synchronized (pages) {
            stale.stream()
                .filter(page -> array.right(page) < READ)
                .forEach(page -> array.setRight(page, NONE));
          }
          pages.fetch(
              array,
              stale.nextSetBit(0),
              stale.length(),
              page -> stale.get(page) && array.right(page) >= READ);
        });
    noticed.clear();
  }
}
