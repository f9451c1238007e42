package example;

import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;

/** Finds pi as the area under 4 / (1 + x * x), from 0 to 1. */
public final class Pi {
  private Pi() {}

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          double pi = estimate(world, 100_000);
          if (world.rank() == 0) {
            IO.println(world.size() + " ranks find that pi is " + (float) pi);
          }
        });
  }

  /** The ranks take the strips in turn, and all get the sum. */
  static double estimate(Comm world, int strips) {
    double sum = 0;
    for (int strip = world.rank(); strip < strips; strip += world.size()) {
      double x = (strip + 0.5) / strips;
      sum += 4 / (1 + x * x);
    }
    return world.allReduce(sum, Op.SUM) / strips;
  }
}
