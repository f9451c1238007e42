import java.util.function.DoubleSupplier;

/**
 * Repeats {@code critical} and {@code single}, by collectives and on the lock in turns. It takes
 * the rounds, and a round's repeats.
 */
final class Directives {
  private Directives() {}

  public static void main(String[] args) {
    int rounds = Integer.parseInt(args[0]);
    int repeats = Integer.parseInt(args[1]);
    for (int round = 0; round < rounds; round++) {
      timeBoth("critical+barrier", () -> critical(repeats, true));
      timeBoth("single", () -> single(repeats));
      timeBoth("critical", () -> critical(repeats, false));
    }
  }

  private static void timeBoth(String name, DoubleSupplier round) {
    for (String collectives : new String[] {"true", "false"}) {
      System.setProperty("cohort.omp.collectives", collectives);
      Rounds.time(name, 1, true, round);
    }
  }

  private static double critical(int repeats, boolean meets) {
    double sum = 0;
    // omp parallel
    for (int i = 0; i < repeats; i++) {
      // omp critical
      sum += i;
      if (meets) {
        // omp barrier
      }
    }
    return sum;
  }

  private static double single(int repeats) {
    double sum = 0;
    // omp parallel
    for (int i = 0; i < repeats; i++) {
      // omp single
      sum += i;
    }
    return sum;
  }
}
