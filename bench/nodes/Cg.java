/** Conjugate gradients with directives. It takes the rows, the rounds, and a round's steps. */
final class Cg {
  private Cg() {}

  public static void main(String[] args) {
    int n = Integer.parseInt(args[0]);
    int steps = Integer.parseInt(args[2]);
    Sparse matrix = Sparse.rows(n, 0, n);
    double[][] vectors = new double[4][n];
    Rounds.time("cg", Integer.parseInt(args[1]), true, () -> solve(matrix, vectors, steps));
  }

  /** Returns the sum of the solution, for a right-hand side of ones. */
  private static double solve(Sparse matrix, double[][] vectors, int steps) {
    int[] starts = matrix.starts();
    int[] columns = matrix.columns();
    double[] values = matrix.values();
    double[] x = vectors[0];
    double[] r = vectors[1];
    double[] p = vectors[2];
    double[] q = vectors[3];
    int n = x.length;
    // omp parallel for
    for (int i = 0; i < n; i++) {
      x[i] = 0;
      r[i] = p[i] = 1;
    }
    double rho = n;
    for (int step = 0; step < steps; step++) {
      double pq = 0;
      // omp parallel for reduction(+:pq)
      for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++) {
          sum += values[k] * p[columns[k]];
        }
        q[i] = sum;
        pq += p[i] * sum;
      }
      double alpha = rho / pq;
      double rr = 0;
      // omp parallel for reduction(+:rr)
      for (int i = 0; i < n; i++) {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
        rr += r[i] * r[i];
      }
      double beta = rr / rho;
      rho = rr;
      // omp parallel for
      for (int i = 0; i < n; i++) {
        p[i] = r[i] + beta * p[i];
      }
    }
    double total = 0;
    // omp parallel for reduction(+:total)
    for (int i = 0; i < n; i++) {
      total += x[i];
    }
    return total;
  }
}
