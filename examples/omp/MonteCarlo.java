import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Estimates pi from random points. Each batch has a seed of its own, so the result is the same on
 * any number of threads.
 *
 * <p>{@code cohort run --omp -n 2 examples/omp/MonteCarlo.java [BATCHES]}
 */
public final class MonteCarlo {
  private static final int BATCH = 100_000;

  private MonteCarlo() {}

  public static void main(String[] arguments) {
    int batches = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
    long hits = 0;
    long[] rings = new long[4];
    //omp parallel for reduction(+: hits, rings) schedule(guided)
    for (int batch = 0; batch < batches; batch++) {
      SplittableRandom random = new SplittableRandom(batch);
      for (int point = 0; point < BATCH; point++) {
        double x = random.nextDouble();
        double y = random.nextDouble();
        double square = x * x + y * y;
        if (square < 1) {
          hits++;
          rings[(int) (square * rings.length)]++;
        }
      }
    }
    System.out.printf("pi is about %.6f%n", 4.0 * hits / batches / BATCH);
    System.out.println("hits in rings of equal area: " + Arrays.toString(rings));
  }
}
