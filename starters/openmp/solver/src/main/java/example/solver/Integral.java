package example.solver;

import java.util.function.DoubleUnaryOperator;

/** Integrates by the midpoint rule. */
public final class Integral {
  private Integral() {}

  /** Returns the integral from 0 to 1. In a region, the whole team calls it and shares the work. */
  public static double of(DoubleUnaryOperator function, int steps) {
    double sum = 0;
    // omp for reduction(+:sum)
    for (int i = 0; i < steps; i++) {
      sum += function.applyAsDouble((i + 0.5) / steps);
    }
    return sum / steps;
  }
}
