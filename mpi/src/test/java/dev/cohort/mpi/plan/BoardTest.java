package dev.cohort.mpi.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.plan.Scenario.InPlace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The board's plan with one scratch for all ranks, whose messages carry nothing. */
class BoardTest {
  private static final int CELL = 16 << 10;

  @Property(tries = 300, seed = "1")
  void ranksThatTakeTurnsInAnyOrderGetTheSum(
      @ForAll @IntRange(min = 2, max = 9) int size,
      @ForAll @IntRange(max = 400) int cells,
      @ForAll boolean inPlace,
      @ForAll long seed) {
    List<Plan> plans =
        Scenario.of(Collective.ALL_REDUCE, size, CELL, cells)
            .with(true, inPlace ? InPlace.EVERY_RANK : InPlace.NO_RANK)
            .plans("board");
    var random = new Random(seed);
    long[] scratch = new long[(int) (plans.getFirst().scratchBytes() / CELL)];
    long[] sum = new long[cells];
    int[][] unread = new int[size][size];
    List<Rank> ranks = new ArrayList<>();
    for (Plan plan : plans) {
      long[] input = random.longs(cells).toArray();
      Arrays.setAll(sum, i -> sum[i] + input[i]);
      long[] result = inPlace ? input : new long[cells];
      ranks.add(new Rank(ranks.size(), plan, new long[][] {input, result, scratch}, unread));
    }

    // A rank runs far ahead if it can, and one is picked only when no other can go on.
    Rank laggard = ranks.get(random.nextInt(size));
    while (ranks.stream().anyMatch(Rank::canGoOn)) {
      List<Rank> ready = ranks.stream().filter(Rank::canGoOn).toList();
      Rank rank = ready.get(random.nextInt(ready.size()));
      for (int steps = rank != laggard ? 50 : ready.size() == 1 ? 1 : 0;
          steps > 0 && rank.canGoOn();
          steps--) {
        rank.step();
      }
    }
    assertThat(ranks).allSatisfy(rank -> assertThat(rank.slots[1]).isEqualTo(sum));
  }

  @Test
  void theScratchIsBoundedHoweverLongTheVector() {
    for (int cells = 1; cells < 1 << 16; cells = 3 * cells + 1) {
      Plan plan = Planner.plan(Scenario.of(Collective.ALL_REDUCE, 5, CELL, cells).call(0), "board");
      assertThat(plan.sharesScratch()).isTrue();
      assertThat(plan.scratchBytes()).isLessThanOrEqualTo(4 << 20);
    }
  }

  private static final class Rank {
    final long[][] slots;
    private final int id;
    private final List<Step> steps;
    private final int[][] unread;
    private int next;

    Rank(int id, Plan plan, long[][] slots, int[][] unread) {
      this.id = id;
      this.steps = plan.steps();
      this.slots = slots;
      this.unread = unread;
    }

    /** A receive counts a message off in advance, so one that is due leaves a debt. */
    boolean canGoOn() {
      return next < steps.size()
          && !(steps.get(next) instanceof Step.Await
              && Arrays.stream(unread[id]).anyMatch(count -> count < 0));
    }

    void step() {
      switch (steps.get(next++)) {
        case Step.Send send -> unread[send.peer()][id]++;
        case Step.Receive receive -> unread[id][receive.peer()]--;
        case Step.Copy(Place from, Place into, long bytes) ->
            System.arraycopy(of(from), index(from), of(into), index(into), (int) (bytes / CELL));
        case Step.Reduce(Place left, Place right, Place into, long bytes) -> {
          for (int i = 0; i < bytes / CELL; i++) {
            of(into)[index(into) + i] = of(left)[index(left) + i] + of(right)[index(right) + i];
          }
        }
        case Step.ReceiveAndReduce step -> throw new AssertionError(step + " needs a payload");
        case Step.Await() -> {}
      }
    }

    private long[] of(Place place) {
      return slots[place.slot() == Slot.SEND ? 0 : place.slot() == Slot.RECEIVE ? 1 : 2];
    }

    private static int index(Place place) {
      return (int) (place.offset() / CELL);
    }
  }
}
