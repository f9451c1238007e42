package dev.cohort.bench;

import static dev.cohort.bench.Case.KIB;
import static dev.cohort.bench.Case.MIB;
import static dev.cohort.bench.Payload.WINDOW;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Request;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The cases between ranks 0 and 1. */
final class PointToPoint {
  /** The case that runs only by name, as in C. */
  static final String THREADS = "threads";

  static final int THREAD_TRIPS = 2000;

  private static final int MATRIX = 1024;

  private final Comm world;
  private final Payload payload;
  private final int rank;
  private @Nullable Datatype<Object> column;
  private final Request[] requests = new Request[WINDOW];

  PointToPoint(Comm world, Payload payload) {
    this.world = world;
    this.payload = payload;
    rank = world.rank();
  }

  List<Case> cases() {
    var streamSizes = List.of(64 * KIB, MIB, 16 * MIB);
    var latency =
        new Case(
            "latency",
            () -> pingPong(0),
            () -> rank > 1 || payload.holds(0, payload.count, 1 - rank, 0),
            Metric.HALF_TRIP,
            1,
            List.of(8L, 64L, KIB, 16 * KIB, 256 * KIB, 4 * MIB));
    return List.of(
        latency,
        latency.touched(16 * KIB, 256 * KIB, 4 * MIB),
        new Case("bandwidth", this::stream, () -> streamed(1), Metric.WINDOW_BYTES, 1, streamSizes),
        slotted("bandwidth_touch", Metric.SLOT_BYTES, streamSizes),
        slotted("msgrate", Metric.MESSAGE_RATE, List.of(8L)),
        new Case(
            THREADS,
            this::twoThreads,
            () -> rank > 1 || payload.holds(0, 2 * payload.count, 1 - rank, 0),
            Metric.PER_THREAD_MESSAGE,
            2,
            List.of(8L)),
        new Case(
            "vector",
            this::column,
            this::columnCame,
            Metric.HALF_TRIP,
            1,
            List.of(8 * KIB),
            this::describeColumn));
  }

  private Case slotted(String name, Metric metric, List<Long> sizes) {
    return new Case(name, this::streamSlots, () -> streamed(payload.slots()), metric, 1, sizes);
  }

  private void pingPong(int slot) {
    for (int sender = 0; sender < 2 && rank < 2; sender++) {
      if (rank == sender) {
        world.send(payload.produce(slot, 1), 1 - rank, slot);
      } else {
        world.receive(payload.room(slot, 1), 1 - rank, slot);
        payload.consume(slot, 1);
      }
    }
  }

  /** Two threads of each rank, with a tag and a buffer each. */
  private void twoThreads() {
    Thread second = Thread.ofPlatform().start(() -> trips(1));
    trips(0);
    try {
      second.join();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void trips(int slot) {
    for (int i = 0; i < THREAD_TRIPS; i++) {
      pingPong(slot);
    }
  }

  /** The classic form: the whole window shares one buffer on each side. */
  private void stream() {
    if (rank < 2) {
      for (int i = 0; i < WINDOW; i++) {
        requests[i] = start(0);
      }
      Request.awaitAll(requests);
      acknowledge();
    }
  }

  /** One buffer for each message; the window shrinks to what fits the arrays. */
  private void streamSlots() {
    if (rank < 2) {
      int slots = payload.slots();
      for (int i = 0; i < slots; i++) {
        requests[i] = start(i);
      }
      for (int i = 0; i < slots; i++) {
        requests[i].await();
        if (rank == 1) {
          payload.consume(i, 1);
        }
      }
      acknowledge();
    }
  }

  private Request start(int slot) {
    return rank == 0
        ? world.async().send(payload.produce(slot, 1), 1, 0)
        : world.async().receive(payload.room(slot, 1), 0, 0);
  }

  private void acknowledge() {
    if (rank == 0) {
      world.receive(Buf.empty(), 1, 1);
    } else {
      world.send(Buf.empty(), 0, 1);
    }
  }

  private boolean streamed(int messages) {
    return rank != 1 || payload.holds(0, messages * payload.count, 0, 0);
  }

  private Runnable describeColumn() {
    column = payload.room(0, 0).datatype().vector(MATRIX, 1, MATRIX);
    return () -> {};
  }

  /** One column of a row-major matrix, strided on both sides. */
  private void column() {
    Datatype<Object> type = Objects.requireNonNull(column);
    for (int sender = 0; sender < 2 && rank < 2; sender++) {
      if (rank == sender) {
        world.send(Payload.any(payload.sent.buf()).at(0, type), 1 - rank, 0);
      } else {
        world.receive(Payload.any(payload.received.buf()).at(0, type), 1 - rank, 0);
      }
    }
  }

  private boolean columnCame() {
    for (int i = 0; rank < 2 && i < MATRIX * MATRIX; i += MATRIX) {
      if (!payload.holds(i, 1, 1 - rank, i) || payload.received.get(i + 1) != 0) {
        return false;
      }
    }
    return true;
  }
}
