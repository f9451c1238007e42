import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.util.Arrays;
import java.util.Locale;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Solves Poisson's equation on a square grid by conjugate gradients, with a band of rows on each
 * rank. On a small grid the two sums and the exchange of rows in each iteration are much of the
 * work. It prints the iterations of a solution, and then the median time of one.
 *
 * <pre>cohort run -n 2 examples/Poisson.java [edge] [seconds]</pre>
 */
final class Poisson {
  private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;

  private final Comm world;
  private final int edge;

  /** A row and the zero that parts it from the next. */
  private final int width;

  /** This rank's points end here. They start after a ghost row, and another follows them. */
  private final int end;

  private final double[] inside, x, r, p, q;

  private Poisson(Comm world, int edge) {
    this.world = world;
    this.edge = edge;
    width = edge + 1;
    int rows = edge * (world.rank() + 1) / world.size() - edge * world.rank() / world.size();
    end = (rows + 1) * width;
    inside = new double[end + width];
    Arrays.setAll(inside, i -> i >= width && i < end && i % width < edge ? 1 : 0);
    x = new double[inside.length];
    r = x.clone();
    p = x.clone();
    q = x.clone();
  }

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          int edge = args.length > 0 ? Integer.parseInt(args[0]) : 64;
          double seconds = args.length > 1 ? Double.parseDouble(args[1]) : 2;
          if (edge < world.size()) {
            throw world.abort(2, "give an edge of at least one row for each rank");
          }
          var grid = new Poisson(world, edge);
          int iterations = grid.solve();
          grid.medianSeconds(seconds); // The JIT compiles meanwhile.
          double micros = 1e6 * grid.medianSeconds(seconds);
          if (world.rank() == 0) {
            System.out.printf(
                Locale.ROOT,
                "iterations %d%npoisson_%d,0,%d,%.6g,us%n",
                iterations,
                edge,
                world.size(),
                micros);
          }
        });
  }

  private double medianSeconds(double seconds) {
    double[] times = new double[1 << 16];
    int count = 0;
    for (double spent = 0; spent <= seconds && count < times.length; spent += times[count++]) {
      double start = Mpi.time();
      solve();
      times[count] = world.allReduce(Mpi.time() - start, Op.MAX);
    }
    Arrays.sort(times, 0, count);
    return times[count / 2];
  }

  /** Solves for a source of 1 at every point, and returns the iterations that it took. */
  private int solve() {
    Arrays.fill(x, 0);
    System.arraycopy(inside, 0, r, 0, r.length);
    System.arraycopy(inside, 0, p, 0, p.length);
    double residual = dot(r, r);
    double goal = 1e-16 * residual;
    int iterations = 0;
    for (; residual > goal; iterations++) {
      applyLaplacian();
      double step = residual / dot(p, q);
      combine(x, 1, step, p);
      combine(r, 1, -step, q);
      double before = residual;
      residual = dot(r, r);
      combine(p, residual / before, 1, r);
    }
    return iterations;
  }

  /** Sets q to the matrix times p. */
  private void applyLaplacian() {
    int above = world.rank() > 0 ? world.rank() - 1 : Mpi.PROC_NULL;
    int below = world.rank() < world.size() - 1 ? world.rank() + 1 : Mpi.PROC_NULL;
    world.sendReceive(row(width), above, 0, row(end), below, 0);
    world.sendReceive(row(end - width), below, 0, row(0), above, 0);
    int i = width;
    for (; i <= end - SPECIES.length(); i += SPECIES.length()) {
      DoubleVector around =
          at(p, i - 1).add(at(p, i + 1)).add(at(p, i - width)).add(at(p, i + width));
      at(p, i).mul(4).sub(around).mul(at(inside, i)).intoArray(q, i);
    }
    for (; i < end; i++) {
      q[i] = (4 * p[i] - (p[i - 1] + p[i + 1] + p[i - width] + p[i + width])) * inside[i];
    }
  }

  private Buf<double[]> row(int first) {
    return Buf.of(p).slice(first, edge);
  }

  /** Sets u to a times u plus b times v. */
  private void combine(double[] u, double a, double b, double[] v) {
    for (int i = width; i < end; i++) {
      u[i] = a * u[i] + b * v[i];
    }
  }

  /** The JIT keeps a plain sum in order, and so does not vectorise it. */
  private double dot(double[] u, double[] v) {
    DoubleVector sums = DoubleVector.zero(SPECIES);
    int i = width;
    for (; i <= end - SPECIES.length(); i += SPECIES.length()) {
      sums = at(u, i).fma(at(v, i), sums);
    }
    double sum = sums.reduceLanes(VectorOperators.ADD);
    for (; i < end; i++) {
      sum += u[i] * v[i];
    }
    return world.allReduce(sum, Op.SUM);
  }

  private static DoubleVector at(double[] field, int i) {
    return DoubleVector.fromArray(SPECIES, field, i);
  }
}
