package example;

import dev.cohort.omp.Omp;
import example.solver.Integral;

/** Works out pi as an area, on all cores. */
public final class Area {
  private Area() {}

  public static void main(String[] arguments) {
    // omp parallel
    {
      double area = Integral.of(x -> 4 / (1 + x * x), 1_000_000);
      // omp master
      System.out.printf("the area is %.9f, by %d threads%n", area, Omp.getNumThreads());
    }
  }
}
