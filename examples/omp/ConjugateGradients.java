import java.util.Arrays;

/**
 * Solves Poisson's equation on a square grid by conjugate gradients. One region spans all
 * iterations, and its callees share out their loops.
 *
 * <p>{@code cohort run --omp -n 2 examples/omp/ConjugateGradients.java [SIDE]}
 */
public final class ConjugateGradients {
  private ConjugateGradients() {}

  /** A sparse matrix. Row i has the entries from {@code starts[i]} up to {@code starts[i + 1]}. */
  private static final class Matrix {
    final int[] starts;
    final int[] columns;
    final double[] values;

    /** Makes the five-point Laplacian. */
    Matrix(int side) {
      int n = side * side;
      starts = new int[n + 1];
      columns = new int[5 * n];
      values = new double[5 * n];
      int entries = 0;
      for (int i = 0; i < n; i++) {
        int left = i % side > 0 ? i - 1 : -1;
        int right = i % side < side - 1 ? i + 1 : -1;
        for (int column : new int[] {i - side, left, i, right, i + side}) {
          if (column >= 0 && column < n) {
            columns[entries] = column;
            values[entries++] = column == i ? 4 : -1;
          }
        }
        starts[i + 1] = entries;
      }
    }

    void multiply(double[] x, double[] product) {
      //omp for
      for (int i = 0; i < product.length; i++) {
        double sum = 0;
        for (int k = starts[i]; k < starts[i + 1]; k++) {
          sum += values[k] * x[columns[k]];
        }
        product[i] = sum;
      }
    }
  }

  /** Each thread has a {@code sum} of its own here, and each gets the total. */
  private static double dot(double[] a, double[] b) {
    double sum = 0;
    //omp for reduction(+:sum)
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  public static void main(String[] arguments) {
    int side = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 200;
    int n = side * side;
    Matrix matrix = new Matrix(side);
    double[] x = new double[n];
    double[] residual = new double[n];
    Arrays.fill(residual, 1.0 / n);
    double[] direction = residual.clone();
    double[] product = new double[n];

    //omp parallel
    {
      double norm = dot(residual, residual);
      double goal = norm * 1e-20;
      while (norm > goal) {
        matrix.multiply(direction, product);
        double alpha = norm / dot(direction, product);
        //omp for
        for (int i = 0; i < n; i++) {
          x[i] += alpha * direction[i];
          residual[i] -= alpha * product[i];
        }
        double before = norm;
        norm = dot(residual, residual);
        double beta = norm / before;
        //omp for
        for (int i = 0; i < n; i++) {
          direction[i] = residual[i] + beta * direction[i];
        }
      }
    }
    System.out.printf("the solution's middle is %.7f%n", x[side / 2 * side + side / 2]);
  }
}
