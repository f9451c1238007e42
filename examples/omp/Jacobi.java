import java.util.Arrays;

/**
 * Lets heat spread over a plate whose upper edge is hot, by Jacobi's iteration.
 *
 * <p>{@code cohort run --omp -n 2 examples/omp/Jacobi.java [SIZE [STEPS]]}
 */
public final class Jacobi {
  private Jacobi() {}

  public static void main(String[] arguments) {
    int size = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 512;
    int steps = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 200;
    double[][] now = new double[size][size];
    double[][] next = new double[size][size];
    Arrays.fill(now[0], 100);
    Arrays.fill(next[0], 100);

    double change = 0;
    for (int step = 0; step < steps; step++) {
      change = 0;
      //omp parallel for reduction(max:change)
      for (int i = 1; i < size - 1; i++) {
        for (int j = 1; j < size - 1; j++) {
          next[i][j] = (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]) / 4;
          change = Math.max(change, Math.abs(next[i][j] - now[i][j]));
        }
      }
      double[][] old = now;
      now = next;
      next = old;
    }
    System.out.printf("after %d steps, the largest change is %.9f%n", steps, change);
  }
}
