package dev.cohort.contractor.executive;

import dev.cohort.contractor.ContractorException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** The SQLite file. Every statement is in a transaction, which lasts until {@link #commit}. */
final class Database implements AutoCloseable {
  /** The version of the tables and of the records in them, which is the file's user version. */
  static final int FORMAT = 1;

  private static final List<String> TABLES =
      List.of(
          "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
          "CREATE TABLE jobs (id TEXT, role TEXT, place INTEGER NOT NULL, state TEXT NOT NULL,"
              + " ended INTEGER, entry BLOB NOT NULL, PRIMARY KEY (id, role))",
          "CREATE INDEX jobs_by_end ON jobs (ended)",
          "CREATE TABLE environments (id TEXT PRIMARY KEY, variables BLOB NOT NULL)",
          "CREATE TABLE messages (number INTEGER PRIMARY KEY, pool TEXT NOT NULL,"
              + " queue TEXT NOT NULL, reply_to TEXT NOT NULL, body BLOB NOT NULL)",
          "CREATE INDEX messages_by_queue ON messages (pool, queue, number)",
          "CREATE TABLE callers (pool TEXT, caller INTEGER, number INTEGER NOT NULL,"
              + " time INTEGER NOT NULL, reply_to TEXT, body BLOB, PRIMARY KEY (pool, caller))");

  /** Reads the present row. */
  interface Row<T> {
    T read(ResultSet row) throws SQLException, IOException;
  }

  /** The file cannot be read or written, so what is in memory may be ahead of it. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Failure(Path file, Exception cause) {
      super("cannot use the queue " + file + ": " + cause.getMessage(), cause);
    }
  }

  private final Path file;
  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private boolean changed;

  Database(Path file) {
    this.file = file;
    SQLiteConfig config = new SQLiteConfig();
    config.setGetGeneratedKeys(false);
    try {
      connection = config.createConnection("jdbc:sqlite:" + file.toUri());
      // If that comes first, the log needs no shared memory, which a network file system lacks.
      var _ = query("PRAGMA locking_mode = EXCLUSIVE", row -> row.getString(1));
      int format = number("PRAGMA user_version");
      if (format > FORMAT) {
        connection.close();
        throw new ContractorException(
            "the queue %s has format %d, and this Cohort reads only format %d: use a newer Cohort"
                .formatted(file, format, FORMAT));
      }
      var _ = query("PRAGMA journal_mode = WAL", row -> row.getString(1));
      // Submitters' variables may be secrets.
      var _ = query("PRAGMA secure_delete = FAST", row -> row.getString(1));
      update("PRAGMA synchronous = FULL");
      connection.setAutoCommit(false);
      if (format == 0) {
        TABLES.forEach(this::update);
        update("INSERT INTO settings VALUES ('identity', ?)", UUID.randomUUID().toString());
        update("PRAGMA user_version = " + FORMAT);
        commit();
      }
    } catch (SQLException e) {
      throw new Failure(file, e);
    }
  }

  void update(String sql, @Nullable Object... values) {
    try {
      changed = true;
      PreparedStatement statement = prepare(sql, values);
      statement.executeUpdate();
      // It is kept, and would keep a large message with it.
      statement.clearParameters();
    } catch (SQLException e) {
      throw new Failure(file, e);
    }
  }

  <T> List<T> query(String sql, Row<T> reader, Object... values) {
    try (ResultSet rows = prepare(sql, values).executeQuery()) {
      List<T> found = new ArrayList<>();
      while (rows.next()) {
        found.add(reader.read(rows));
      }
      return found;
    } catch (SQLException | IOException e) {
      throw new Failure(file, e);
    }
  }

  <T> Optional<T> first(String sql, Row<T> reader, Object... values) {
    return query(sql, reader, values).stream().findFirst();
  }

  void commit() {
    try {
      if (changed) {
        connection.commit();
        changed = false;
      }
    } catch (SQLException e) {
      throw new Failure(file, e);
    }
  }

  /** Commits, and writes the file anew if that would at least halve it. */
  void shrink() {
    commit();
    if (2 * number("PRAGMA freelist_count") < number("PRAGMA page_count")) {
      return;
    }
    try {
      connection.setAutoCommit(true);
      try (Statement statement = connection.createStatement()) {
        statement.execute("VACUUM");
        statement.execute("PRAGMA wal_checkpoint(TRUNCATE)");
      } catch (SQLException e) {
        // It needs room for a copy. The file is whole, and later jobs reuse its free pages.
        System.err.println(Instant.now() + " cannot shrink " + file + ": " + e.getMessage());
      }
      connection.setAutoCommit(false);
    } catch (SQLException e) {
      throw new Failure(file, e);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new Failure(file, e);
    }
  }

  private int number(String sql) {
    return query(sql, row -> row.getInt(1)).getFirst();
  }

  private PreparedStatement prepare(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
