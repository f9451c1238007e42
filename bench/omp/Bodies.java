import java.util.Random;

/**
 * Times loops with and without directives, on the same data. For each case that it reads on a line,
 * it prints the least time of a few runs, in microseconds. {@code bench/openmp} runs it, and makes
 * {@code Plain} from {@link Kernels}.
 */
final class Bodies {
  private static final long SAMPLE_NANOS = 20_000_000;

  // Were these final, the JIT could compile a plain loop for these very arrays.
  private static double[] x = new Random(1).doubles(32_768).toArray();
  private static double[] y = x.clone();
  private static int[] keys = new Random(1).ints(x.length, 0, x.length).toArray();
  private static double[][] a = matrix(128);
  private static double[][] b = matrix(128);
  private static double[][] c = matrix(128);

  private static volatile double sink;

  private Bodies() {}

  static void main() {
    for (String name; (name = IO.readln()) != null; ) {
      Runnable run =
          switch (name) {
            case "axpy" -> () -> Kernels.axpy(1e-9, x, y);
            case "plain axpy" -> () -> Plain.axpy(1e-9, x, y);
            case "dot" -> () -> sink = Kernels.dot(x, y);
            case "plain dot" -> () -> sink = Plain.dot(x, y);
            case "gather" -> () -> sink = Kernels.gather(keys, x);
            case "plain gather" -> () -> sink = Plain.gather(keys, x);
            case "stencil" -> () -> Kernels.stencil(a, b, a.length, 4);
            case "plain stencil" -> () -> Plain.stencil(a, b, a.length, 4);
            case "product" -> () -> Kernels.product(a, b, c, a.length);
            case "plain product" -> () -> Plain.product(a, b, c, a.length);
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
