import java.util.Random;

/**
 * Loops to time with and without translation. For each case that it reads on a line, it prints the
 * least time of a few runs, in microseconds. {@code bench/openmp} runs it.
 */
final class Bodies {
  private static final long SAMPLE_NANOS = 20_000_000;

  private static final double[] X = new Random(1).doubles(32_768).toArray();
  private static final double[] Y = X.clone();
  private static final int[] KEYS = new Random(1).ints(X.length, 0, X.length).toArray();
  private static final double[][] A = matrix(128);
  private static final double[][] B = matrix(128);
  private static final double[][] C = matrix(128);

  private static volatile double sink;

  private Bodies() {}

  static void main() {
    for (String name; (name = IO.readln()) != null; ) {
      Runnable run =
          switch (name) {
            case "axpy" -> () -> axpy(1e-9, X, Y);
            case "dot" -> () -> sink = dot(X, Y);
            case "gather" -> () -> sink = gather(KEYS, X);
            case "stencil" -> () -> stencil(A, B, A.length, 4);
            case "product" -> () -> product(A, B, C, A.length);
            default -> throw new IllegalArgumentException("there is no case " + name);
          };
      long least = Long.MAX_VALUE;
      for (long begun = System.nanoTime(); System.nanoTime() - begun < SAMPLE_NANOS; ) {
        long start = System.nanoTime();
        run.run();
        least = Math.min(least, System.nanoTime() - start);
      }
      IO.println(least / 1e3);
    }
  }

  private static double[][] matrix(int n) {
    double[][] matrix = new double[n][];
    for (int i = 0; i < n; i++) {
      matrix[i] = new Random(i).doubles(n).toArray();
    }
    return matrix;
  }

  private static void axpy(double a, double[] x, double[] y) {
    //omp parallel for
    for (int i = 0; i < x.length; i++) {
      y[i] += a * x[i];
    }
  }

  private static double dot(double[] x, double[] y) {
    double sum = 0;
    //omp parallel for reduction(+:sum)
    for (int i = 0; i < x.length; i++) {
      sum += x[i] * y[i];
    }
    return sum;
  }

  private static double gather(int[] keys, double[] x) {
    double sum = 0;
    //omp parallel for reduction(+:sum)
    for (int key : keys) {
      sum += x[key];
    }
    return sum;
  }

  private static void stencil(double[][] u, double[][] v, int n, int steps) {
    //omp parallel
    for (int step = 0; step < steps; step++) {
      //omp for
      for (int i = 1; i < n - 1; i++) {
        for (int j = 1; j < n - 1; j++) {
          v[i][j] = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
        }
      }
      //omp single
      {
        double[][] old = u;
        u = v;
        v = old;
      }
    }
  }

  private static void product(double[][] a, double[][] b, double[][] c, int n) {
    int k;
    //omp parallel for collapse(2) private(k)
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
