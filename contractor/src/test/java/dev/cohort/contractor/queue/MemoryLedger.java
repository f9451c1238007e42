package dev.cohort.contractor.queue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A store whose node may die just before a commit, or just after. */
final class MemoryLedger implements Ledger {
  /** Ends the step in which the node has died. */
  static final class Death extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final String identity;
  private final BooleanSupplier dies;
  private final Map<Key, Entry> committed = new HashMap<>();
  private final Map<Key, Entry> pending = new HashMap<>();

  private long forgotten;

  MemoryLedger(String identity, BooleanSupplier dies) {
    this.identity = identity;
    this.dies = dies;
  }

  @Override
  public String identity() {
    return identity;
  }

  @Override
  public @Nullable Entry find(Key key) {
    return pending.getOrDefault(key, committed.get(key));
  }

  /** Removes a job, as its user may once it has ended. */
  void forget(String id) {
    for (Role role : Role.values()) {
      Entry entry = committed.remove(new Key(id, role));
      forgotten = entry == null ? forgotten : Math.max(forgotten, entry.order().place());
    }
  }

  @Override
  public long forgotten() {
    return forgotten;
  }

  @Override
  public List<Entry> unfinished() {
    return committed.values().stream()
        .filter(entry -> !entry.job().hasEnded())
        .sorted((a, b) -> Order.BY_PLACE.compare(a.order(), b.order()))
        .toList();
  }

  @Override
  public void save(Entry entry) {
    pending.put(entry.key(), entry);
  }

  @Override
  public void commit() {
    boolean diesBefore = dies.getAsBoolean();
    if (!diesBefore) {
      committed.putAll(pending);
    }
    pending.clear();
    if (diesBefore || dies.getAsBoolean()) {
      throw new Death();
    }
  }
}
