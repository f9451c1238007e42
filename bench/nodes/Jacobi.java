/** Jacobi's method with directives. It takes the grid's side, the rounds, and a round's sweeps. */
final class Jacobi {
  private double[][] now;
  private double[][] next;

  private Jacobi(int side) {
    now = new double[side][side];
    next = new double[side][side];
    for (int i = 0; i < side; i++) {
      now[i][0] = next[i][0] = i;
    }
  }

  public static void main(String[] args) {
    Jacobi grid = new Jacobi(Integer.parseInt(args[0]));
    int sweeps = Integer.parseInt(args[2]);
    Rounds.time("jacobi", Integer.parseInt(args[1]), true, () -> grid.relax(sweeps));
  }

  /** Returns the squared change of the last sweep. */
  private double relax(int sweeps) {
    double change = 0;
    for (int sweep = 0; sweep < sweeps; sweep++) {
      double[][] from = now;
      double[][] to = next;
      change = 0;
      // omp parallel for reduction(+:change)
      for (int i = 1; i < from.length - 1; i++) {
        for (int j = 1; j < from[i].length - 1; j++) {
          to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
          change += (to[i][j] - from[i][j]) * (to[i][j] - from[i][j]);
        }
      }
      now = to;
      next = from;
    }
    return change;
  }
}
