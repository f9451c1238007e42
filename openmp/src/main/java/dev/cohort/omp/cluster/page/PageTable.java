package dev.cohort.omp.cluster.page;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * Finds an array's pages by its identity, with no lock. A reader may miss an array that is being
 * added: that is either its own node's, with all rights, or one that it cannot have seen yet.
 */
final class PageTable {
  private static final int SMALLEST = 64;
  private static final int BUCKETS = 1 << 14;

  private volatile @Nullable PagedArray[] slots = new PagedArray[SMALLEST];
  private int used;

  /** Pages without the right to write, by hash. It spares most guards the look at an entry. */
  private final AtomicIntegerArray unwritable = new AtomicIntegerArray(BUCKETS);

  void countUnwritable(int hash, int pages) {
    unwritable.addAndGet(hash & (BUCKETS - 1), pages);
  }

  /** Returns false only if this node has all rights to an array. */
  boolean mayLackRights(Object array) {
    return unwritable.get(System.identityHashCode(array) & (BUCKETS - 1)) != 0;
  }

  @Nullable PagedArray find(Object array) {
    @Nullable PagedArray[] all = slots;
    int hash = System.identityHashCode(array);
    for (int at = hash; ; at++) {
      PagedArray each = all[at & (all.length - 1)];
      if (each == null || (each.hash == hash && each.refersTo(array))) {
        return each;
      }
    }
  }

  void add(PagedArray array) {
    if (++used > slots.length / 3) {
      List<PagedArray> alive = all();
      @Nullable PagedArray[] larger =
          new PagedArray[Math.max(SMALLEST, Integer.highestOneBit(alive.size()) * 8)];
      alive.forEach(each -> insert(each, larger));
      used = alive.size() + 1;
      slots = larger;
    }
    insert(array, slots);
  }

  /** Returns the arrays that have not been collected. */
  List<PagedArray> all() {
    List<PagedArray> alive = new ArrayList<>();
    for (PagedArray each : slots) {
      if (each != null && !each.refersTo(null)) {
        alive.add(each);
      }
    }
    return alive;
  }

  private static void insert(PagedArray array, @Nullable PagedArray[] into) {
    int at = array.hash;
    while (into[at & (into.length - 1)] != null) {
      at++;
    }
    into[at & (into.length - 1)] = array;
  }
}
