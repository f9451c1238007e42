package dev.cohort.bench;

import static dev.cohort.bench.Case.KIB;
import static dev.cohort.bench.Payload.pattern;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Window;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rank 0 works on rank 1's allocated window, under a passive lock, and flushes each access. */
final class OneSided {
  private final Comm world;
  private final Payload payload;
  private final int rank;
  private @Nullable Window window;
  private long fetched;

  OneSided(Comm world, Payload payload) {
    this.world = world;
    this.payload = payload;
    rank = world.rank();
  }

  List<Case> cases() {
    return List.of(
        of("put", this::put, () -> exposes(i -> pattern(0, i)), 8L, 64 * KIB),
        of(
            "get",
            this::get,
            () -> rank != 0 || payload.holds(0, payload.count, 1, 0),
            8L,
            64 * KIB),
        of("fetch_and_op", this::fetchAndOp, this::counted, 8L),
        of(
            "accumulate",
            this::accumulate,
            () -> exposes(i -> pattern(0, i) + pattern(1, i)),
            64 * KIB));
  }

  private Case of(String name, Runnable iteration, BooleanSupplier isRight, Long... sizes) {
    return new Case(name, iteration, isRight, Metric.PER_CALL, 1, List.of(sizes), this::open);
  }

  private Window window() {
    return Objects.requireNonNull(window);
  }

  private Runnable open() {
    int count = Math.max(payload.count, 1);
    window = Window.allocate(world, (long) count * Double.BYTES, Double.BYTES);
    Window.Lock all = window.lockAll();
    for (int i = 0; i < count; i++) {
      window.memory().setAtIndex(JAVA_DOUBLE, i, (double) pattern(rank, i));
    }
    window.sync();
    world.barrier();
    return () -> {
      all.close();
      window().free();
    };
  }

  private void put() {
    if (rank == 0) {
      window().put(payload.produce(0, 1), 1, 0);
      window().flush(1);
    }
  }

  private void get() {
    if (rank == 0) {
      window().get(payload.room(0, 1), 1, 0);
      window().flush(1);
    }
  }

  private void accumulate() {
    if (rank == 0) {
      window().accumulate(payload.produce(0, 1), Op.SUM, 1, 0);
      window().flush(1);
    }
  }

  /** Adds 1 to the window's first eight bytes, taken as an integer counter. */
  private void fetchAndOp() {
    if (rank == 0) {
      fetched = window().fetchAndOp(1L, Op.SUM, 1, 0);
      window().flush(1);
    }
  }

  private boolean counted() {
    long before = Double.doubleToRawLongBits((double) pattern(1, 0));
    window().sync();
    return rank == 1
        ? window().memory().get(JAVA_LONG, 0) == before + 1
        : rank != 0 || fetched == before;
  }

  private boolean exposes(IntToLongFunction expected) {
    window().sync();
    return rank != 1
        || IntStream.range(0, payload.count)
            .allMatch(
                i ->
                    (long) window().memory().getAtIndex(JAVA_DOUBLE, i) == expected.applyAsLong(i));
  }
}
