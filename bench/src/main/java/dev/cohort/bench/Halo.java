package dev.cohort.bench;

import dev.cohort.mpi.CartComm;
import dev.cohort.mpi.Comm;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Exchanges one layer of ghost cells around a square tile, whose edge has the row's size. */
final class Halo {
  private final Comm world;
  private final Payload payload;
  private @Nullable CartComm torus;

  Halo(Comm world, Payload payload) {
    this.world = world;
    this.payload = payload;
  }

  Case asCase() {
    return new Case(
        "halo",
        this::exchange,
        this::isRight,
        Metric.PER_CALL,
        1,
        List.of(128L, 8000L),
        this::open);
  }

  private int width() {
    return payload.count + 2;
  }

  private CartComm torus() {
    return Objects.requireNonNull(torus);
  }

  private Runnable open() {
    if (payload.count == 0 || (long) width() * width() > Payload.POOL) {
      throw world.abort(
          1, "bench: a tile with an edge of " + 8L * payload.count + " bytes is out of range");
    }
    torus = world.cartesian(new int[2], new boolean[] {true, true});
    for (int i = 0; i < width() * width(); i++) {
      payload.received.set(i, payload.sent.get(i));
    }
    return torus()::close;
  }

  private void exchange() {
    torus()
        .exchangeHalo(
            payload.received.buf().slice(0, (long) width() * width()),
            payload.count,
            payload.count,
            1);
  }

  /** The sides are north, south, west and east. */
  private boolean isRight() {
    for (int side = 0; side < 4; side++) {
      int neighbor = torus().shift(side / 2, side % 2 == 0 ? -1 : 1).destination();
      for (int i = 0; i < payload.count; i++) {
        int along = side < 2 ? i : i * width();
        if (!payload.holds(start(side, 0) + along, 1, neighbor, start(side ^ 1, 1) + along)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Returns the first cell of a side's edge, at depth 1, or of its ghost cells, at depth 0. */
  private int start(int side, int depth) {
    int line = side % 2 == 0 ? depth : width() - 1 - depth;
    return side < 2 ? line * width() + 1 : width() + line;
  }
}
