import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Times a ping-pong of records beside one that packs and rebuilds them by hand. It prints the
 * shape, the count, and the microseconds of a message each way.
 */
public final class Records {
  private static final int[] COUNTS = {1, 16, 1000, 100_000};
  private static final int WARM_UPS = 8;
  private static final int PAIRS = 15;
  private static final double BATCH_SECONDS = 0.004;

  /** Batches that ran one after the other, and so with the cores equally far apart. */
  private record Pair(double ours, double byHand) {}

  private record Row(Class<?> shape, int count, double ours, double byHand) {}

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          List<Row> rows = new ArrayList<>();
          for (int pass = 0; pass <= WARM_UPS; pass++) {
            int batches = pass == WARM_UPS ? PAIRS : 2;
            rows.clear();
            for (int count : COUNTS) {
              rows.add(time(world, new Shape.Points(count), batches));
              rows.add(time(world, new Shape.Particles(count), batches));
              rows.add(time(world, new Shape.Cells(count), batches));
            }
          }
          // Only now, since the JIT would compile the printing while the next row is timed.
          if (world.rank() == 0) {
            for (Row row : rows) {
              String name = row.shape.getSimpleName();
              IO.println(name + " " + row.count + " " + row.ours + " " + row.byHand);
            }
          }
        });
  }

  private static Row time(Comm world, Shape shape, int batches) {
    Record[] original = shape.records().clone();
    if (world.rank() == 1) {
      Arrays.fill(shape.records(), null);
    }
    int trips = 1;
    while (batch(world, shape, trips, false) < BATCH_SECONDS / 2) {
      trips *= 2;
    }
    Pair[] pairs = new Pair[batches];
    for (int i = 0; i < pairs.length; i++) {
      pairs[i] = new Pair(batch(world, shape, trips, false), batch(world, shape, trips, true));
    }
    if (!Arrays.equals(original, shape.records())) {
      throw new AssertionError("the records have changed on their way");
    }
    Arrays.sort(pairs, Comparator.comparingDouble(pair -> pair.ours / pair.byHand));
    Pair median = pairs[batches / 2];
    double scale = 1e6 / (2 * trips);
    return new Row(
        original[0].getClass(), original.length, median.ours * scale, median.byHand * scale);
  }

  private static double batch(Comm world, Shape shape, int trips, boolean byHand) {
    world.barrier();
    double start = Mpi.time();
    for (int i = 0; i < 2 * trips; i++) {
      if (byHand) {
        moveByHand(world, shape, i % 2 == world.rank());
      } else {
        move(world, shape, i % 2 == world.rank());
      }
    }
    return world.allReduce(Mpi.time() - start, Op.MAX);
  }

  private static void move(Comm world, Shape shape, boolean sends) {
    if (sends) {
      world.send(Buf.of(shape.records()), 1 - world.rank(), 0);
    } else {
      world.receive(Buf.of(shape.records()), 1 - world.rank(), 0);
    }
  }

  private static void moveByHand(Comm world, Shape shape, boolean sends) {
    if (sends) {
      shape.pack();
      world.send(shape.packed(), 1 - world.rank(), 0);
    } else {
      world.receive(shape.packed(), 1 - world.rank(), 0);
      shape.rebuild();
    }
  }
}
