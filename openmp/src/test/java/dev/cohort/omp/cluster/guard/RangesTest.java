package dev.cohort.omp.cluster.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.junit.jupiter.api.Test;

/** A guard's range must hold every index that Java's own arithmetic gives, overflow included. */
class RangesTest {
  private record Operator(String name, LongBinaryOperator onRanges, IntBinaryOperator onInts) {}

  private static final List<Operator> OPERATORS =
      List.of(
          new Operator("+", Ranges::plus, (a, b) -> a + b),
          new Operator("-", Ranges::minus, (a, b) -> a - b),
          new Operator("*", Ranges::times, (a, b) -> a * b),
          new Operator("/", Ranges::over, (a, b) -> a / b),
          new Operator("<<", Ranges::shiftedLeft, (a, b) -> a << b),
          new Operator(">>", Ranges::shiftedRight, (a, b) -> a >> b),
          new Operator("max", Ranges::max, Math::max),
          new Operator("min", Ranges::min, Math::min));

  private final Random random = new Random(1);

  @Test
  void arithmeticStaysInItsRange() {
    for (int trial = 0; trial < 3000; trial++) {
      int a = number();
      int b = number();
      for (Operator each : OPERATORS) {
        if (b != 0 || !each.name.equals("/")) {
          requireIn(each.onRanges.applyAsLong(around(a), around(b)), each.onInts.applyAsInt(a, b));
        }
      }
    }
  }

  @Test
  void aCounterStaysInItsRange() {
    for (int trial = 0; trial < 2000; trial++) {
      int start = number();
      int bound = number();
      int step = number();
      long from = around(start);
      long to = around(bound);
      long by = Ranges.of(step);
      for (int i = start, turns = 0; i < bound && turns < 20; i += step, turns++) {
        requireIn(Ranges.below(from, to, by), i);
      }
      for (int i = start, turns = 0; i >= bound && turns < 20; i += step, turns++) {
        requireIn(Ranges.downTo(from, to, by), i);
      }
    }
  }

  private int number() {
    int near = List.of(0, 0, 65_536, Integer.MAX_VALUE).get(random.nextInt(4));
    return near + random.nextInt(-9, 10);
  }

  private long around(int value) {
    int least = Math.min(value, value - random.nextInt(3));
    return Ranges.counting(least, value - least + 1 + random.nextInt(3));
  }

  private static void requireIn(long range, long value) {
    assertThat(value).isBetween(Ranges.least(range), Ranges.greatest(range));
  }
}
