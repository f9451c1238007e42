/** Repeats {@code critical} and {@code single}. It takes the rounds, and a round's repeats. */
final class Directives {
  private Directives() {}

  public static void main(String[] args) {
    int rounds = Integer.parseInt(args[0]);
    int repeats = Integer.parseInt(args[1]);
    Rounds.time("critical+barrier", rounds, true, () -> critical(repeats, true));
    Rounds.time("single", rounds, true, () -> single(repeats));
    Rounds.time("critical", rounds, true, () -> critical(repeats, false));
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
