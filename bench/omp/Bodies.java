import java.util.Random;

/**
 * Times loops with and without directives, on the same data. For each case that it reads on a line,
 * it prints the least time of a few runs, in microseconds. {@code bench/openmp} runs it, and makes
 * {@code Plain} from {@link Kernels}.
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
            case "axpy" -> () -> Kernels.axpy(1e-9, X, Y);
            case "plain axpy" -> () -> Plain.axpy(1e-9, X, Y);
            case "dot" -> () -> sink = Kernels.dot(X, Y);
            case "plain dot" -> () -> sink = Plain.dot(X, Y);
            case "gather" -> () -> sink = Kernels.gather(KEYS, X);
            case "plain gather" -> () -> sink = Plain.gather(KEYS, X);
            case "stencil" -> () -> Kernels.stencil(A, B, A.length, 4);
            case "plain stencil" -> () -> Plain.stencil(A, B, A.length, 4);
            case "product" -> () -> Kernels.product(A, B, C, A.length);
            case "plain product" -> () -> Plain.product(A, B, C, A.length);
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
}
