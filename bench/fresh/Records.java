import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.util.Arrays;
import java.util.Comparator;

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

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          for (int pass = 0; pass <= WARM_UPS; pass++) {
            for (int count : COUNTS) {
              time(world, new Shape.Points(count), pass == WARM_UPS);
              time(world, new Shape.Particles(count), pass == WARM_UPS);
              time(world, new Shape.Cells(count), pass == WARM_UPS);
            }
          }
        });
  }

  private static void time(Comm world, Shape shape, boolean counts) {
    Record[] original = shape.records().clone();
    if (world.rank() == 1) {
      Arrays.fill(shape.records(), null);
    }
    int trips = 1;
    while (batch(world, shape, trips, false) < BATCH_SECONDS / 2) {
      trips *= 2;
    }
    Pair[] pairs = new Pair[counts ? PAIRS : 2];
    for (int i = 0; i < pairs.length; i++) {
      pairs[i] = new Pair(batch(world, shape, trips, false), batch(world, shape, trips, true));
    }
    if (!Arrays.equals(original, shape.records())) {
      throw new AssertionError("the records have changed on their way");
    }
    Arrays.sort(pairs, Comparator.comparingDouble(pair -> pair.ours / pair.byHand));
    if (counts && world.rank() == 0) {
      Pair median = pairs[PAIRS / 2];
      double scale = 1e6 / (2 * trips);
      String name = original[0].getClass().getSimpleName();
      IO.println(
          name + " " + original.length + " " + median.ours * scale + " " + median.byHand * scale);
    }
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
