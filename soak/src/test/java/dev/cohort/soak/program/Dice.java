package dev.cohort.soak.program;

import java.util.SplittableRandom;

/** A seeded source of choices. */
public final class Dice {
  private final SplittableRandom random;

  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Returns a seed for other dice. */
  public long seed() {
    return random.nextLong();
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public boolean oneIn(int cases) {
    return below(cases) == 0;
  }

  @SafeVarargs
  public final <T> T pick(T... choices) {
    return choices[below(choices.length)];
  }

  /** Returns a number up to a limit: all magnitudes alike, and often next to a power of two. */
  public int size(int limit) {
    int power = 1 << below(Integer.SIZE - Integer.numberOfLeadingZeros(limit));
    return Math.min(limit, oneIn(3) ? power - 1 + below(3) : power + below(power));
  }
}
