import java.util.Locale;
import java.util.function.DoubleSupplier;

/** Times the rounds of a benchmark. */
final class Rounds {
  private Rounds() {}

  /** Prints a line for each round: its name, its seconds and its result. */
  static void time(String name, int rounds, boolean prints, DoubleSupplier round) {
    for (int i = 0; i < rounds; i++) {
      awaitTurn(prints);
      long start = System.nanoTime();
      double result = round.getAsDouble();
      double seconds = (System.nanoTime() - start) * 1e-9;
      if (prints) {
        IO.println(String.format(Locale.ROOT, "%s %.9f %.9e", name, seconds, result));
      }
    }
    awaitTurn(prints);
  }

  /** With {@code -Dturns=true}, a line of input starts each round, and another ends the program. */
  private static void awaitTurn(boolean leads) {
    if (leads && Boolean.getBoolean("turns")) {
      IO.readln();
    }
  }
}
