package dev.cohort.contractor.executive;

import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Key;
import dev.cohort.contractor.queue.Ledger;
import dev.cohort.contractor.queue.Order;
import dev.cohort.contractor.wire.Codec;
import dev.cohort.contractor.wire.Request;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The jobs and settings in the database. */
final class Store implements Ledger {
  private record Variables(Map<String, String> all) {}

  private final Database database;
  private final PoolStore pools;

  Store(Database database) {
    this.database = database;
    pools = new PoolStore(database);
  }

  PoolStore pools() {
    return pools;
  }

  @Override
  public String identity() {
    return setting("identity").orElseThrow();
  }

  @Override
  public @Nullable Entry find(Key key) {
    String sql = "SELECT entry FROM jobs WHERE id = ? AND role = ?";
    return database.first(sql, Store::entry, key.id(), key.role().name()).orElse(null);
  }

  @Override
  public List<Entry> unfinished() {
    return since(Instant.ofEpochMilli(Long.MAX_VALUE));
  }

  /** Returns the entries whose jobs had not ended by some time, by their places. */
  List<Entry> since(Instant time) {
    String sql = "SELECT entry FROM jobs WHERE ended IS NULL OR ended >= ? ORDER BY place, id";
    return database.query(sql, Store::entry, time.toEpochMilli());
  }

  @Override
  public void save(Entry entry) {
    boolean hasEnded = entry.job().hasEnded();
    database.update(
        "INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?, ?)",
        entry.id(),
        entry.role().name(),
        entry.order().place(),
        entry.job().state().name(),
        hasEnded ? System.currentTimeMillis() : null,
        Codec.encode(entry));
    if (hasEnded) {
      database.update("DELETE FROM environments WHERE id = ?", entry.id());
      pools.remove(entry.id());
    }
  }

  /** Removes the entry of a job that has ended. */
  void forget(Entry entry) {
    database.update("DELETE FROM jobs WHERE id = ? AND role = ?", entry.id(), entry.role().name());
    set("forgotten", Math.max(forgotten(), entry.order().place()));
  }

  @Override
  public long forgotten() {
    return setting("forgotten").map(Long::valueOf).orElse(0L);
  }

  /** Commits, and gives the room of what has been removed back to the disk. */
  void shrink() {
    database.shrink();
  }

  @Override
  public void commit() {
    database.commit();
  }

  /** Keeps a submitter's variables until the job ends. They never leave this machine. */
  void keepEnvironment(String id, Map<String, String> variables) {
    byte[] bytes = Codec.encode(new Variables(variables));
    database.update("INSERT OR REPLACE INTO environments VALUES (?, ?)", id, bytes);
  }

  /** Returns a job's variables: its submitter's if that is here, and those that follow it. */
  Map<String, String> environmentOf(Order order) {
    Map<String, String> all = new HashMap<>();
    database
        .first(
            "SELECT variables FROM environments WHERE id = ?",
            row -> Codec.decode(Variables.class, row.getBytes(1)).all,
            order.id())
        .ifPresent(all::putAll);
    all.putAll(order.work().environment());
    return all;
  }

  /** Returns the number that the user has declared, or {@link Request.Start#ALL}. */
  int processors() {
    return setting("processors").map(Integer::valueOf).orElse(Request.Start.ALL);
  }

  void declareProcessors(int count) {
    set("processors", count);
  }

  private void set(String name, long value) {
    database.update("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, Long.toString(value));
  }

  private Optional<String> setting(String name) {
    return database.first("SELECT value FROM settings WHERE name = ?", r -> r.getString(1), name);
  }

  private static Entry entry(ResultSet row) throws SQLException, IOException {
    return Codec.decode(Entry.class, row.getBytes(1));
  }
}
