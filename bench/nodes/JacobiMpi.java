import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;

/** {@link Jacobi} with MPI calls. Each rank has a block of rows, between two ghost rows. */
final class JacobiMpi {
  private final Comm world;
  private double[][] now;
  private double[][] next;

  private JacobiMpi(Comm world, int side) {
    this.world = world;
    int first = (side - 2) * world.rank() / world.size();
    int rows = (side - 2) * (world.rank() + 1) / world.size() - first + 2;
    now = new double[rows][side];
    next = new double[rows][side];
    for (int i = 0; i < rows; i++) {
      now[i][0] = next[i][0] = first + i;
    }
  }

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          JacobiMpi grid = new JacobiMpi(world, Integer.parseInt(args[0]));
          int sweeps = Integer.parseInt(args[2]);
          world.barrier();
          Rounds.time(
              "jacobi", Integer.parseInt(args[1]), world.rank() == 0, () -> grid.relax(sweeps));
        });
  }

  private double relax(int sweeps) {
    int above = world.rank() == 0 ? Mpi.PROC_NULL : world.rank() - 1;
    int below = world.rank() == world.size() - 1 ? Mpi.PROC_NULL : world.rank() + 1;
    double change = 0;
    for (int sweep = 0; sweep < sweeps; sweep++) {
      double[][] from = now;
      double[][] to = next;
      int last = from.length - 1;
      world.sendReceive(Buf.of(from[1]), above, 0, Buf.of(from[last]), below, 0);
      world.sendReceive(Buf.of(from[last - 1]), below, 0, Buf.of(from[0]), above, 0);
      change = world.allReduce(sweep(from, to), Op.SUM);
      now = to;
      next = from;
    }
    return change;
  }

  private static double sweep(double[][] from, double[][] to) {
    double change = 0;
    for (int i = 1; i < from.length - 1; i++) {
      for (int j = 1; j < from[i].length - 1; j++) {
        to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
        change += (to[i][j] - from[i][j]) * (to[i][j] - from[i][j]);
      }
    }
    return change;
  }
}
