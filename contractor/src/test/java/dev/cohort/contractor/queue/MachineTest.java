package dev.cohort.contractor.queue;

import static dev.cohort.contractor.Shape.CACHE;
import static dev.cohort.contractor.Shape.NUMA;
import static dev.cohort.contractor.Shape.SCATTERED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.contractor.Shape;
import dev.cohort.launcher.host.Core;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Choices on 16 cores of two threads, with four to a cache and eight to a NUMA domain. */
class MachineTest {
  private final Machine machine =
      new Machine(
          IntStream.range(0, 16)
              .mapToObj(n -> new Core(n, n + "," + (n + 16), n / 4 * 4, n / 8 * 8))
              .toList());

  @Test
  void aJobGetsTheSmallestGapThatHoldsIt() {
    assertThat(choose(2, SCATTERED, 4, 5, 6, 8, 9)).containsExactly(10, 11);
    assertThat(choose(1, CACHE, 4, 5, 6, 8, 9)).containsExactly(7);
    assertThat(choose(5, NUMA, 8, 9)).containsExactly(10, 11, 12, 13, 14);
  }

  @Test
  void onlyAScatteredJobIsPiecedTogether() {
    Integer[] taken = {2, 5, 7, 9, 11, 13, 15};
    assertThat(choose(3, SCATTERED, taken)).containsExactly(3, 4, 6);
    assertThat(choose(3, CACHE, taken)).isEmpty();
    assertThat(choose(3, NUMA, taken)).isEmpty();
    assertThat(choose(10, SCATTERED, taken)).isEmpty();
  }

  @Test
  void aJobThatCouldNeverFitIsToldWhy() {
    assertThat(machine.misfit(new Needs(16, SCATTERED, ""))).isEmpty();
    assertThat(machine.misfit(new Needs(17, SCATTERED, ""))).isEqualTo("has only 16");
    assertThat(machine.misfit(new Needs(5, CACHE, ""))).isEqualTo("has only 4 in one cache");
    assertThat(machine.misfit(new Needs(9, NUMA, ""))).isEqualTo("has only 8 in one NUMA domain");
  }

  @Test
  void ranksAreBoundOnlyToProcessorsThatExist() {
    assertThat(Machine.of(8, machine.cores()).allot(List.of(2, 3)).threads())
        .isEqualTo("2,18,3,19");
    assertThat(Machine.of(17, machine.cores()).allot(List.of(2, 3)).threads()).isEmpty();
  }

  private List<Integer> choose(int count, Shape shape, Integer... taken) {
    return machine.choose(new Needs(count, shape, ""), Set.of(taken));
  }
}
