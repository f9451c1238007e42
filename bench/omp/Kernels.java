/** The loops that {@link Bodies} times. */
final class Kernels {
  private Kernels() {}

  static void axpy(double a, double[] x, double[] y) {
    // omp parallel for
    for (int i = 0; i < x.length; i++) {
      y[i] += a * x[i];
    }
  }

  static double dot(double[] x, double[] y) {
    double sum = 0;
    // omp parallel for reduction(+:sum)
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }

  static double gather(int[] keys, double[] x) {
    double sum = 0;
    // omp parallel for reduction(+:sum)
    for (int key : keys) {
      sum += x[key];
    }
    return sum;
  }

  static void stencil(double[][] u, double[][] v, int n, int steps) {
    // omp parallel
    for (int step = 0; step < steps; step++) {
      // omp for
      for (int i = 1; i < n - 1; i++) {
        for (int j = 1; j < n - 1; j++) {
          v[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
        }
      }
      // omp single
      {
        double[][] old = u;
        u = v;
        v = old;
      }
    }
  }

  static void product(double[][] a, double[][] b, double[][] c, int n) {
    int k;
    // omp parallel for collapse(2) private(k)
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (k = 0; k < n; k++) {
          sum += a[i][k] * b[k][j];
        }
        c[i][j] = sum;
      }
    }
  }
}
