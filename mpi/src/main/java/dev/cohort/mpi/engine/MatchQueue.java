package dev.cohort.mpi.engine;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the oldest entry that matches, in constant amortised time. Entries start in a list, where
 * traffic that comes in order finds them with no hashing. Those that searches keep passing move to
 * an index, so everything in the index is older than everything in the list.
 */
final class MatchQueue {
  private static final int LONGEST_SCAN = 32;

  /** An entry's or a search's exact form, and the three with wildcards that also match it. */
  private static final int FORMS = 4;

  private final Map<Key, SequencedSet<Matchable>> index = new HashMap<>();
  private final Key search = new Key();
  private final int entryForms;
  private final int searchForms;
  private @Nullable Matchable first;
  private @Nullable Matchable last;
  private long added;

  /** Whether the index has entries. Asking it would cost every message more loads. */
  private boolean indexing;

  private MatchQueue(int entryForms, int searchForms) {
    this.entryForms = entryForms;
    this.searchForms = searchForms;
  }

  /** Makes a queue whose entries may have wildcards, and whose searches have none. */
  static MatchQueue ofRequests() {
    return new MatchQueue(1, FORMS);
  }

  /** Makes a queue whose searches may have wildcards, and whose entries have none. */
  static MatchQueue ofMessages() {
    return new MatchQueue(FORMS, 1);
  }

  void add(Matchable entry) {
    entry.queued = true;
    entry.order = added++;
    entry.previous = last;
    if (last == null) {
      first = entry;
    } else {
      last.next = entry;
    }
    last = entry;
  }

  void remove(Matchable entry) {
    entry.queued = false;
    if (entry.indexed) {
      removeFromIndex(entry);
    } else {
      unlink(entry);
    }
  }

  /** Returns the oldest entry, or null if there is none or finding it would take a search. */
  @Nullable Matchable oldest() {
    return indexing ? null : first;
  }

  /** Returns whether it is plain that all entries, if any, are of one communicator. */
  boolean hasOnly(int communicator) {
    Matchable entry = first;
    while (entry != null && Envelope.communicator(entry.envelope) == communicator) {
      entry = entry.next;
    }
    return entry == null && !indexing;
  }

  /** Returns the entries that pass a test. It looks at all of them. */
  List<Matchable> select(Predicate<Matchable> test) {
    Set<Matchable> all = new LinkedHashSet<>();
    index.values().forEach(all::addAll);
    for (Matchable entry = first; entry != null; entry = entry.next) {
      all.add(entry);
    }
    return all.stream().filter(test).toList();
  }

  /** Returns the oldest entry that matches, and leaves it in the queue. */
  @Nullable Matchable find(int source, long envelope) {
    if (!indexing && (first == null || first.matches(source, envelope))) {
      return first;
    }
    Matchable old = indexing ? findInIndex(source, envelope) : null;
    return old != null ? old : findInList(source, envelope);
  }

  private @Nullable Matchable findInList(int source, long envelope) {
    int passed = 0;
    for (Matchable entry = first; entry != null; entry = entry.next) {
      if (entry.matches(source, envelope)) {
        return entry;
      }
      if (++passed > LONGEST_SCAN) {
        moveToIndex(Objects.requireNonNull(first));
      }
    }
    return null;
  }

  private @Nullable Matchable findInIndex(int source, long envelope) {
    Matchable oldest = null;
    for (int form = 0; form < searchForms; form++) {
      SequencedSet<Matchable> entries = index.get(search.set(source, envelope, form));
      if (entries != null && (oldest == null || entries.getFirst().order < oldest.order)) {
        oldest = entries.getFirst();
      }
    }
    return oldest;
  }

  private void moveToIndex(Matchable entry) {
    unlink(entry);
    entry.indexed = true;
    indexing = true;
    for (int form = 0; form < entryForms; form++) {
      Key key = new Key().set(entry.source, entry.envelope, form);
      index.computeIfAbsent(key, _ -> LinkedHashSet.newLinkedHashSet(1)).add(entry);
    }
  }

  private void removeFromIndex(Matchable entry) {
    entry.indexed = false;
    for (int form = 0; form < entryForms; form++) {
      var entries =
          Objects.requireNonNull(index.get(search.set(entry.source, entry.envelope, form)));
      entries.remove(entry);
      if (entries.isEmpty()) {
        index.remove(search);
      }
    }
    indexing = !index.isEmpty();
  }

  private void unlink(Matchable entry) {
    Matchable previous = entry.previous;
    Matchable next = entry.next;
    if (previous == null) {
      first = next;
    } else {
      previous.next = next;
    }
    if (next == null) {
      last = previous;
    } else {
      next.previous = previous;
    }
    entry.previous = null;
    entry.next = null;
  }

  /** Mutable, so that a search allocates nothing. A key in the index is never changed. */
  private static final class Key {
    private int source;
    private long envelope;

    Key set(int source, long envelope, int form) {
      this.source = (form & 1) == 0 ? source : Envelope.ANY;
      this.envelope = (form & 2) == 0 ? envelope : Envelope.withAnyTag(envelope);
      return this;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Key key && source == key.source && envelope == key.envelope;
    }

    @Override
    public int hashCode() {
      return Long.hashCode((envelope + ((long) source << 44)) * 0x9E3779B97F4A7C15L);
    }
  }
}
