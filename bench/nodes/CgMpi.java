import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.util.Arrays;

/** {@link Cg} with MPI calls. Each rank has an equal block of rows, and all of the direction p. */
final class CgMpi {
  private final Comm world;
  private final int first;
  private final Sparse matrix;
  private final double[] x;
  private final double[] r;
  private final double[] p;
  private final double[] q;

  private CgMpi(Comm world, int n) {
    this.world = world;
    int rows = n / world.size();
    if (rows * world.size() != n) {
      throw new IllegalArgumentException(
          n + " rows do not divide among " + world.size() + " ranks");
    }
    first = rows * world.rank();
    matrix = Sparse.rows(n, first, first + rows);
    x = new double[rows];
    r = new double[rows];
    p = new double[n];
    q = new double[rows];
  }

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          CgMpi cg = new CgMpi(world, Integer.parseInt(args[0]));
          int steps = Integer.parseInt(args[2]);
          world.barrier();
          Rounds.time("cg", Integer.parseInt(args[1]), world.rank() == 0, () -> cg.solve(steps));
        });
  }

  private double solve(int steps) {
    Arrays.fill(x, 0);
    Arrays.fill(r, 1);
    Arrays.fill(p, 1);
    double rho = p.length;
    for (int step = 0; step < steps; step++) {
      double alpha = rho / world.allReduce(multiply(), Op.SUM);
      double rr = world.allReduce(advance(alpha), Op.SUM);
      turn(rr / rho);
      rho = rr;
      world.allGather(Buf.of(p));
    }
    return world.allReduce(Arrays.stream(x).sum(), Op.SUM);
  }

  private double multiply() {
    int[] starts = matrix.starts();
    int[] columns = matrix.columns();
    double[] values = matrix.values();
    double pq = 0;
    for (int i = 0; i < q.length; i++) {
      double sum = 0;
      for (int k = starts[i]; k < starts[i + 1]; k++) {
        sum += values[k] * p[columns[k]];
      }
      q[i] = sum;
      pq += p[first + i] * sum;
    }
    return pq;
  }

  private double advance(double alpha) {
    double rr = 0;
    for (int i = 0; i < x.length; i++) {
      x[i] += alpha * p[first + i];
      r[i] -= alpha * q[i];
      rr += r[i] * r[i];
    }
    return rr;
  }

  private void turn(double beta) {
    for (int i = 0; i < r.length; i++) {
      p[first + i] = r[i] + beta * p[first + i];
    }
  }
}
