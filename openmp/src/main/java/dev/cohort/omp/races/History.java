package dev.cohort.omp.races;

import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The latest write to each element of an array, and two of the reads.
 *
 * <p>Accesses by two threads race if nothing orders them. Those by two iterations of one thread
 * would under another schedule, unless the array is that thread's own. Such a conflict is therefore
 * held back until the array is known to be shared.
 */
final class History {
  /** Arrays are equal only to themselves. */
  private static final Map<Object, History> ALL = Collections.synchronizedMap(new WeakHashMap<>());

  private final @Nullable Access[] writes;
  private final @Nullable Access[] reads;
  private final @Nullable Access[] otherReads;
  private @Nullable Access latest;
  private boolean shared;
  private @Nullable String suspicion;

  private History(int length) {
    writes = new Access[length];
    reads = new Access[length];
    otherReads = new Access[length];
  }

  static History of(Object array, int length) {
    return ALL.computeIfAbsent(array, _ -> new History(length));
  }

  /** Records an access, and throws if it races. */
  synchronized void add(Access access, int from, int to, boolean byNumber) {
    if (latest != null && !latest.overlaps(access)) {
      shared = false;
      suspicion = null;
    } else if (latest != null && latest.thread() != access.thread()) {
      shared = true;
    }
    shared |= Site.isShared(access.site());
    latest = access;
    for (int i = Math.max(0, from); i < Math.min(to, writes.length); i++) {
      compare(writes[i], access, i, byNumber);
      if (Site.writes(access.site())) {
        compare(reads[i], access, i, byNumber);
        compare(otherReads[i], access, i, byNumber);
        writes[i] = access;
      } else {
        addRead(access, i);
      }
    }
    if (shared && suspicion != null) {
      throw new RaceError(suspicion);
    }
  }

  /** Of two reads that are apart, one is apart from any later write. */
  private void addRead(Access access, int index) {
    Access first = reads[index];
    Access second = otherReads[index];
    if (first == null || !first.overlaps(access) || !first.isApartFrom(access)) {
      reads[index] = access;
    } else if (second == null || !second.overlaps(access) || second.thread() == first.thread()) {
      otherReads[index] = access;
    }
  }

  private void compare(@Nullable Access earlier, Access access, int index, boolean byNumber) {
    if (earlier == null
        || !earlier.overlaps(access)
        || !earlier.isApartFrom(access)
        || (earlier.locks() & access.locks()) != 0) {
      return;
    }
    boolean iterations =
        earlier.loop() == access.loop() && earlier.iteration() != 0 && access.iteration() != 0;
    String between =
        iterations ? "different iterations or sections" : "two threads with no barrier between";
    if (earlier.thread() != access.thread()) {
      throw new RaceError(Site.conflict(earlier.site(), access.site(), index, between));
    }
    if (!byNumber && suspicion == null) {
      suspicion = Site.conflict(earlier.site(), access.site(), index, between);
    }
  }
}
