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

import dev.cohort.mpi.Buf;
import dev.cohort.omp.cluster.page.Notice.How;
import dev.cohort.omp.cluster.wire.Diff;
import dev.cohort.omp.cluster.wire.In;
import dev.cohort.omp.cluster.wire.Kind;
import dev.cohort.omp.cluster.wire.Out;
import dev.cohort.omp.cluster.wire.Post;
import dev.cohort.omp.cluster.wire.Stats.Count;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What pages do at a barrier, while the node's threads are stopped and the caller has its lock.
 * Every node reads all write notices, so all decide alike.
 *
 * <p>A page's sole writer becomes its home, and sends no diff. A home sends the pages that it has
 * written to the nodes that keep asking for them. Diffs of a page that had several writers before
 * go along with the notices. So a program that repeats itself needs no fetch.
 */
public final class BarrierNotices {
  private record Page(PagedArray array, int number) {}

  private final Pages pages;
  private final Post post;

  /** This node's come first, until they are settled. */
  private final List<Notice> notices = new ArrayList<>();

  private final Map<Page, Diff> unsent = new HashMap<>();
  private final Map<Integer, Out> lateDiffs = new HashMap<>();
  private final Map<Integer, Out> unsubscriptions = new HashMap<>();
  private final List<Page> stillWritable = new ArrayList<>();
  private final List<Page> staleButPinned = new ArrayList<>();
  private boolean needsLateDiffs;

  /** Works on a node's pages. */
  public BarrierNotices(Pages pages) {
    this.pages = pages;
    post = pages.post;
  }

  /** Ends this node's rights to write, and makes its notices. */
  public void arrive() {
    synchronized (pages) {
      if (!pages.dirty.isEmpty()) {
        pages.dirty.forEach(this::report);
        pages.dirty.clear();
      }
      pages.quiet = true;
    }
  }

  private void report(PagedArray array) {
    for (int page = 0; page < array.pages(); page++) {
      if (!array.is(page, DIRTY)) {
        continue;
      }
      if (array.atHome(page)) {
        array.set(page, LENT, array.subscribers[page] != 0);
        note(How.HOME, array, page, array.subscribers[page]);
      } else {
        reportAway(array, page);
      }
      array.set(page, DIRTY | FLUSHED, false);
      if (array.writePins == 0) {
        array.dropTwin(page);
        array.setRight(page, READ);
      } else {
        // It stays writable, so it stays on the list.
        stillWritable.add(new Page(array, page));
      }
    }
  }

  private void reportAway(PagedArray array, int page) {
    Diff diff = array.takeDiff(page);
    if (diff != null && array.is(page, CONTENDED) && !array.is(page, FLUSHED)) {
      note(How.DIFF, array, page, 0).diff = pages.counted(diff).read();
    } else if (diff != null) {
      note(How.BARE, array, page, 0);
      unsent.put(new Page(array, page), diff);
    } else if (array.is(page, FLUSHED)) {
      note(How.BARE, array, page, 0);
    } else if (array.writePins == 0) {
      note(How.SAME, array, page, 0);
    }
  }

  /** Adds a page to the last notice, if it can, or else to a new one. */
  private Notice note(How how, PagedArray array, int page, long subscribers) {
    Notice run = notices.isEmpty() ? null : notices.getLast();
    if (run == null
        || run.array != array.id
        || run.end != page
        || run.how != how
        || how == How.DIFF
        || run.subscribers != subscribers) {
      run = new Notice(post.node, how, array.id, page, page);
      run.subscribers = subscribers;
      run.type = array.type;
      notices.add(run);
    }
    run.end++;
    run.elements += array.elements(page, page + 1);
    return run;
  }

  /** Ends a message with this node's notices. */
  public void write(Out message) {
    for (Notice notice : notices) {
      notice.write(message);
    }
  }

  /** Reads the end of another node's message. */
  public void read(int node, In message) {
    while (message.hasMore()) {
      notices.add(Notice.read(node, message));
    }
  }

  /** Brings the homes' pages to their subscribers, once all notices are read. */
  public void push() {
    for (int step = 1; step < post.nodes && !notices.isEmpty(); step++) {
      int to = (post.node + step) % post.nodes;
      int from = (post.node + post.nodes - step) % post.nodes;
      List<Buf<?>> out = new ArrayList<>();
      List<Buf<?>> in = new ArrayList<>();
      for (Notice notice : notices) {
        if (notice.writer == post.node && notice.goesTo(to)) {
          out.add(elementsOf(notice, pages.withId(notice.array)));
        } else if (notice.writer == from && notice.goesTo(post.node)) {
          PagedArray array = pages.withId(notice.array);
          // A pinned array may be in use, so its pages are fetched and merged.
          notice.taken = array != null && !array.isPinned();
          in.add(elementsOf(notice, notice.taken ? array : null));
          post.stats.add(Count.PAGES_FETCHED, notice.end - notice.first);
        }
      }
      post.freight.shift(out, to, in, from);
    }
  }

  private static Buf<?> elementsOf(Notice notice, @Nullable PagedArray array) {
    Object data = array == null ? null : array.get();
    return data == null
        ? notice.type.slice(notice.type.newArray(notice.elements), 0, notice.elements)
        : notice.type.slice(data, notice.first << PagedArray.SHIFT, notice.elements);
  }

  /** Acts on all notices, and returns whether the nodes must now exchange {@link #diffsFor}. */
  public boolean settle() {
    needsLateDiffs = false;
    if (notices.isEmpty() && stillWritable.isEmpty()) {
      return false;
    }
    synchronized (pages) {
      stillWritable.forEach(page -> pages.markDirty(page.array, page.number));
      settleRuns();
    }
    unsubscriptions.forEach((home, unread) -> post.send(home, Kind.UNSUBSCRIBE, unread));
    unsubscriptions.clear();
    stillWritable.clear();
    unsent.clear();
    notices.clear();
    return needsLateDiffs;
  }

  /** Cuts the notices into runs of pages that have the same writers. */
  private void settleRuns() {
    notices.sort(null);
    List<Notice> open = new ArrayList<>();
    int at = 0;
    for (int next = 0; next < notices.size() || !open.isEmpty(); ) {
      if (open.isEmpty()) {
        at = notices.get(next).first;
        open.add(notices.get(next++));
      }
      long id = open.getFirst().array;
      int end = Integer.MAX_VALUE;
      for (; next < notices.size() && notices.get(next).array == id; next++) {
        if (notices.get(next).first > at) {
          end = notices.get(next).first;
          break;
        }
        open.add(notices.get(next));
      }
      for (Notice notice : open) {
        end = Math.min(end, notice.end);
      }
      PagedArray array = pages.withId(id);
      if (array != null) {
        settleRun(array, at, end, open);
      }
      int reached = end;
      open.removeIf(notice -> notice.end == reached);
      at = reached;
    }
  }

  private void settleRun(PagedArray array, int first, int end, List<Notice> writers) {
    int changers = 0;
    Notice changer = writers.getFirst();
    Notice home = null;
    boolean bare = false;
    for (Notice notice : writers) {
      changers += notice.how == How.SAME ? 0 : 1;
      changer = notice.how == How.SAME ? changer : notice;
      home = notice.how == How.HOME ? notice : home;
      bare |= notice.how == How.BARE;
    }
    if (home == null && (changers == 1 || writers.size() == 1)) {
      for (int page = first; page < end; page++) {
        moveHome(array, page, changer.writer);
      }
    } else if (changers > 0) {
      needsLateDiffs |= bare;
      for (int page = first; page < end; page++) {
        array.set(page, changers > 1 ? CONTENDED : 0, true);
        if (merge(array, page, home, bare) && changers > (home == null ? 0 : 1)) {
          applyDiffs(array, page, writers);
        }
      }
    }
  }

  private void moveHome(PagedArray array, int page, int writer) {
    array.homes[page] = writer;
    array.subscribers[page] = 0;
    array.set(page, LENT | CONTENDED, false);
    if (writer == post.node) {
      array.dropTwin(page);
      post.stats.add(Count.HOME_MOVES, 1);
    } else {
      invalidate(array, page);
    }
  }

  /** Returns whether this node's page lacks nothing but the diffs in the notices. */
  private boolean merge(PagedArray array, int page, @Nullable Notice home, boolean bare) {
    if (array.atHome(page)) {
      return true;
    }
    Diff own = bare ? unsent.get(new Page(array, page)) : null;
    if (own != null) {
      forHome(lateDiffs, array, page).putPart(pages.counted(own));
    }
    boolean complete = home != null ? home.taken : array.right(page) != NONE;
    if (bare || !complete || array.isPinned()) {
      invalidate(array, page);
      return false;
    }
    if (home != null) {
      acceptCopy(array, page);
    }
    return true;
  }

  private static void applyDiffs(PagedArray array, int page, List<Notice> writers) {
    for (Notice notice : writers) {
      if (notice.how == How.DIFF) {
        array.applyDiff(page, Objects.requireNonNull(notice.diff));
      }
    }
  }

  private void acceptCopy(PagedArray array, int page) {
    boolean unused = array.right(page) == UNUSED;
    if (unused && array.is(page, WASTED)) {
      array.set(page, FETCHED, false);
      forHome(unsubscriptions, array, page);
    }
    array.set(page, WASTED, unused);
    drop(array, page, UNUSED);
  }

  private void invalidate(PagedArray array, int page) {
    if (array.writePins > 0 && array.hasTwin(page)) {
      staleButPinned.add(new Page(array, page));
    } else {
      drop(array, page, NONE);
    }
  }

  private static void drop(PagedArray array, int page, byte right) {
    array.dropTwin(page);
    array.set(page, DIRTY, false);
    array.setRight(page, right);
  }

  private static Out forHome(Map<Integer, Out> messages, PagedArray array, int page) {
    Out message = messages.computeIfAbsent(array.homes[page], _ -> new Out());
    return message.putLong(array.id).putInt(page);
  }

  /** Returns the diffs that a home still needs from this node. */
  public Out diffsFor(int home) {
    return Objects.requireNonNullElseGet(lateDiffs.remove(home), Out::new);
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
    staleButPinned.clear();
    pages.holdPinned();
  }
}
