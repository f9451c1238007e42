package dev.cohort.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.MpiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Calls with the counts of an earlier one share its plan, wherever their blocks lie. */
class RepeatedBlocksTest {
  private static final int[] COUNTS = {0, 1, 2, 9, 10, 3000};

  @MpiTest(ranks = {1, 2, 5})
  void theSameCountsInOtherPlacesGiveTheSerialResult(Comm world) {
    int rank = world.rank();
    var common = new Random(1);
    var own = new Random(rank);
    for (int pattern = 0; pattern < 12; pattern++) {
      int[][] counts = new int[world.size()][world.size()];
      for (int[] row : counts) {
        Arrays.setAll(row, _ -> COUNTS[common.nextInt(COUNTS.length)]);
      }
      for (int call = 0; call < 8; call++) {
        var sent = Placed.of(world, own, to -> counts[rank][to]);
        var received = Placed.of(world, own, from -> counts[from][rank]);
        world.allToAllv(sent.filled(to -> 100 * rank + to).blocks(), received.blocks());
        received.assertHolds(from -> 100 * from + rank);

        var all = Placed.of(world, own, from -> counts[0][from]);
        world.allGatherv(Buf.of(values(rank, counts[0][rank])), all.blocks());
        all.assertHolds(from -> from);
      }
    }
  }

  @MpiTest(ranks = 2)
  void theSameSizesOfAnotherTypeAreStillRefused(Comm world) {
    long[] counts = {2, 2};
    long[] gaps = {0, 3};
    Blocks<?> ints = Blocks.of(Buf.of(new int[5]), counts, gaps);
    world.allToAllw(ints, Blocks.of(Buf.of(new int[5]), counts, gaps));
    assertThatThrownBy(() -> world.allToAllw(ints, Blocks.of(Buf.of(new float[5]), counts, gaps)))
        .isInstanceOf(MpiException.class)
        .hasMessageContainingAll("int", "float");
  }

  @MpiTest(ranks = 2)
  void aWrongCountIsNamedWithNoCountOfAllBlocks(Comm world) {
    Blocks<int[]> all = Blocks.of(Buf.of(new int[4]), new long[] {2, 2});
    assertThatThrownBy(() -> world.allGatherv(Buf.of(new int[3]), all))
        .hasMessageEndingWith("(count 3), but 8 in the receive buffer");
  }

  private static int[] values(int key, int count) {
    return IntStream.range(0, count).map(i -> 1 + key + 1000 * i).toArray();
  }

  /** Blocks end to end, or with gaps, or in another order. */
  private static final class Placed {
    private final long[] counts;
    private final long[] places;
    private final int[] data;

    private Placed(long[] counts, long[] places, int length) {
      this.counts = counts;
      this.places = places;
      data = new int[length];
    }

    static Placed of(Comm comm, Random random, IntUnaryOperator count) {
      List<Integer> order = new ArrayList<>(IntStream.range(0, comm.size()).boxed().toList());
      if (random.nextInt(4) == 0) {
        Collections.shuffle(order, random);
      }
      long[] counts = IntStream.range(0, comm.size()).map(count).asLongStream().toArray();
      long[] places = new long[comm.size()];
      int gap = random.nextInt(2);
      int end = random.nextInt(3);
      for (int rank : order) {
        places[rank] = end;
        end += count.applyAsInt(rank) + gap;
      }
      return new Placed(counts, places, end);
    }

    Blocks<int[]> blocks() {
      return Blocks.of(Buf.of(data), counts, places);
    }

    Placed filled(IntUnaryOperator key) {
      for (int rank = 0; rank < counts.length; rank++) {
        int count = (int) counts[rank];
        System.arraycopy(values(key.applyAsInt(rank), count), 0, data, (int) places[rank], count);
      }
      return this;
    }

    void assertHolds(IntUnaryOperator key) {
      assertThat(data).isEqualTo(new Placed(counts, places, data.length).filled(key).data);
    }
  }
}
