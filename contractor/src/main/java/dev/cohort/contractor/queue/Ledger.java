package dev.cohort.contractor.queue;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's store. A crash loses what was saved since the last commit, and nothing else. */
public interface Ledger {
  /** Returns what tells this store from any other, even one that replaces it. */
  String identity();

  /** Returns an entry, if it has been saved and not forgotten. */
  @Nullable Entry find(Key key);

  /** Returns the latest place of any job that has been forgotten, or 0. */
  long forgotten();

  /** Returns the entries of the jobs that have not ended. */
  List<Entry> unfinished();

  /** Adds or replaces an entry. */
  void save(Entry entry);

  /** Makes what was saved last. */
  void commit();
}
