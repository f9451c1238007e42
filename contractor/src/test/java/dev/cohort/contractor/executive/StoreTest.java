package dev.cohort.contractor.executive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.Message;
import dev.cohort.contractor.Shape;
import dev.cohort.contractor.program.Program;
import dev.cohort.contractor.program.Work;
import dev.cohort.contractor.queue.Entry;
import dev.cohort.contractor.queue.Key;
import dev.cohort.contractor.queue.Needs;
import dev.cohort.contractor.queue.Order;
import dev.cohort.contractor.queue.Role;
import dev.cohort.contractor.wire.Request;
import dev.cohort.launcher.remote.Depot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  private static final String ID = "job";
  private static final String FILE = "a ?#%20 queue.db";

  @TempDir Path folder;

  @Test
  void whatWasCommittedIsReadBackAndNothingElse() {
    try (Database database = open()) {
      Store store = new Store(database);
      store.save(entry());
      store.commit();
      store.save(entry().toBeCancelled());
    }
    try (Database database = open()) {
      assertThat(new Store(database).unfinished()).containsExactly(entry());
    }
  }

  /**
   * If this fails, leave the file alone: raise the format, and convert the queues that users have.
   */
  @Test
  void aStoredQueueOfFormat1IsRead() throws IOException {
    copyFormat1();
    try (Database database = open()) {
      Store store = new Store(database);
      assertThat(store.unfinished()).containsExactly(entry());
      assertThat(store.find(new Key("old", Role.RUNNER)))
          .extracting(old -> old.job().status(), old -> old.job().message())
          .containsExactly(3, "why");
      assertThat(store.processors()).isEqualTo(6);
      assertThat(store.environmentOf(entry().order())).isEqualTo(Map.of("K", "V", "OWN", "é"));
      assertThat(requireNonNull(store.pools().post(post(2, null))).text()).isEqualTo("kept");
    }
  }

  @Test
  void aQueueOfFormat1ShrinksAndLosesOnlyWhatIsForgotten() throws IOException {
    copyFormat1();
    Key old = new Key("old", Role.RUNNER);
    long place;
    try (Database database = open()) {
      Store store = new Store(database);
      Message large = new Message(new byte[1 << 20], "");
      store.pools().post(new Request.Post("old", "", "", "queue", 7, 1, large, 0));
      store.pools().remove("old");
      place = requireNonNull(store.find(old)).order().place();
      store.forget(requireNonNull(store.find(old)));
      store.shrink();
      assertThat(Files.size(folder.resolve(FILE)) + Files.size(folder.resolve(FILE + "-wal")))
          .isLessThan(100_000);
      store.save(entry().toBeCancelled());
    }
    try (Database database = open()) {
      Store store = new Store(database);
      assertThat(store.find(old)).isNull();
      assertThat(store.forgotten()).isPositive().isEqualTo(place);
      assertThat(store.unfinished()).as("what was not committed").containsExactly(entry());
      assertThat(requireNonNull(store.pools().post(post(2, null))).text()).isEqualTo("kept");
    }
  }

  @Test
  void aQueueNeverNeedsSharedMemory() {
    for (int opening = 0; opening < 2; opening++) {
      try (Database database = open()) {
        assertThat(database.query("PRAGMA synchronous", row -> row.getInt(1))).containsExactly(2);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder(FILE, FILE + "-wal");
      }
    }
  }

  @Test
  void aNewerFormatIsRefused() {
    try (Database database = open()) {
      database.update("PRAGMA user_version = 99");
      database.commit();
    }
    assertThatThrownBy(this::open).hasMessageContaining("has format 99");
  }

  @Test
  void aRepeatedRequestNeitherAddsNorLosesAMessage() {
    try (Database database = open()) {
      PoolStore pools = new Store(database).pools();
      for (int number : new int[] {1, 1, 2}) {
        pools.post(post(number, new Message(("m" + number).getBytes(UTF_8), "")));
      }
    }
    try (Database database = open()) {
      PoolStore pools = new Store(database).pools();
      assertThat(List.of(3, 3, 4))
          .map(number -> requireNonNull(pools.post(post(number, null))).text())
          .containsExactly("m1", "m1", "m2");
      assertThat(pools.post(post(5, null))).isNull();
    }
  }

  @Test
  void aPoolIsBoundedAndGoesWithItsJob() {
    try (Database database = open()) {
      Store store = new Store(database);
      Message large = new Message(new byte[Request.MOST_BYTES], "");
      for (int number = 1; number <= 4; number++) {
        store.pools().post(post(number, large));
      }
      Message small = new Message(new byte[1], "");
      assertThatThrownBy(() -> store.pools().post(post(5, small))).hasMessageContaining("is full");
      store.save(entry().ended(Instant.EPOCH, "a", 0, ""));
      assertThat(store.pools().post(post(6, null))).isNull();
    }
  }

  private void copyFormat1() throws IOException {
    try (InputStream stored = requireNonNull(getClass().getResourceAsStream("format-1.db"))) {
      Files.copy(stored, folder.resolve(FILE));
    }
  }

  private Database open() {
    return new Database(folder.resolve(FILE));
  }

  private static Request.Post post(long number, @Nullable Message message) {
    return new Request.Post(ID, "", "", "queue", 7, number, message, 0);
  }

  private static Entry entry() {
    Depot.Item item = new Depot.Item("digest", 2, 3);
    Program program = new Program(List.of("-ea"), List.of("digest"), "W", "M", "C", List.of(item));
    Work work =
        new Work("näme", program, true, List.of("x"), Map.of("K", "V"), "/folder", true, item);
    Order order = new Order(ID, 5, new Needs(4, Shape.NUMA, "i"), List.of("a", "b"), "ssh", work);
    Event event = new Event(Instant.ofEpochMilli(6), Event.Kind.QUEUED, "a", List.of(7), "detail");
    Entry entry = Entry.of(order, Role.KEEPER, "a", event);
    return entry.with(entry.job(), new Entry.Handover("b", "queue", 8, true));
  }
}
