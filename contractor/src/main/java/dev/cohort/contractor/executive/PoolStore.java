package dev.cohort.contractor.executive;

import static java.util.Objects.requireNonNull;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Message;
import dev.cohort.contractor.wire.Request;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The pools' messages in the database. Each caller's last request is kept with its answer, so one
 * that is repeated neither adds a message twice nor loses one.
 */
final class PoolStore {
  static final int MOST_MESSAGES = 10_000;
  static final long MOST_BYTES = 64 << 20;

  private record Usage(long messages, long bytes) {}

  private record Stored(long number, @Nullable Message message) {}

  private final Database database;
  private final Map<String, Usage> usages = new HashMap<>();

  PoolStore(Database database) {
    this.database = database;
  }

  /** Adds the request's message or, if it has none, takes and returns the oldest. */
  @Nullable Message post(Request.Post post) {
    String sql = "SELECT number, reply_to, body FROM callers WHERE pool = ? AND caller = ?";
    Stored last = database.first(sql, PoolStore::stored, post.pool(), post.caller()).orElse(null);
    if (last != null && last.number >= post.number()) {
      return last.number == post.number() ? last.message : null;
    }
    Message taken = null;
    if (post.message() != null) {
      add(post, post.message());
    } else if ((taken = take(post)) == null) {
      return null;
    }
    database.update(
        "INSERT OR REPLACE INTO callers VALUES (?, ?, ?, ?, ?, ?)",
        post.pool(),
        post.caller(),
        post.number(),
        System.currentTimeMillis(),
        taken == null ? null : taken.replyTo(),
        taken == null ? null : taken.body());
    database.commit();
    return taken;
  }

  void remove(String pool) {
    database.update("DELETE FROM messages WHERE pool = ?", pool);
    database.update("DELETE FROM callers WHERE pool = ?", pool);
    usages.remove(pool);
  }

  void forgetCallersBefore(Instant time) {
    database.update("DELETE FROM callers WHERE time < ?", time.toEpochMilli());
    database.commit();
  }

  private void add(Request.Post post, Message message) {
    Usage usage = usageOf(post.pool());
    if (usage.messages >= MOST_MESSAGES || usage.bytes + message.body().length > MOST_BYTES) {
      throw new ContractorException(
          "the pool %s is full: it holds %d messages or %d MiB"
              .formatted(post.pool(), MOST_MESSAGES, MOST_BYTES >> 20));
    }
    database.update(
        "INSERT INTO messages (pool, queue, reply_to, body) VALUES (?, ?, ?, ?)",
        post.pool(),
        post.queue(),
        message.replyTo(),
        message.body());
    usages.put(post.pool(), new Usage(usage.messages + 1, usage.bytes + message.body().length));
  }

  private @Nullable Message take(Request.Post post) {
    String sql =
        "SELECT number, reply_to, body FROM messages WHERE pool = ? AND queue = ?"
            + " ORDER BY number LIMIT 1";
    Stored oldest = database.first(sql, PoolStore::stored, post.pool(), post.queue()).orElse(null);
    if (oldest == null) {
      return null;
    }
    Message message = requireNonNull(oldest.message);
    Usage usage = usageOf(post.pool());
    database.update("DELETE FROM messages WHERE number = ?", oldest.number);
    usages.put(post.pool(), new Usage(usage.messages - 1, usage.bytes - message.body().length));
    return message;
  }

  private Usage usageOf(String pool) {
    String sql = "SELECT count(*), total(length(body)) FROM messages WHERE pool = ?";
    return usages.computeIfAbsent(
        pool,
        _ -> database.query(sql, r -> new Usage(r.getLong(1), r.getLong(2)), pool).getFirst());
  }

  private static Stored stored(ResultSet row) throws SQLException {
    String replyTo = row.getString(2);
    byte[] body = Objects.requireNonNullElse(row.getBytes(3), new byte[0]);
    return new Stored(row.getLong(1), replyTo == null ? null : new Message(body, replyTo));
  }
}
