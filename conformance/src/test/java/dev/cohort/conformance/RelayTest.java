package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;

/** Between hosts, short blocks go through leaders and long ones do not. No program can tell. */
@Timeout(60)
class RelayTest {
  private static final long[] SIZES = {0, 1, 3, 256, 257, 2048, 2049, 40_000};

  private static long size(int from, int to) {
    return SIZES[(3 * from + 5 * to) % SIZES.length];
  }

  @MpiTest(ranks = 7)
  void blocksOfAllSizesMixInOneCall(Comm world) {
    int rank = world.rank();
    long[] sent = LongStream.range(0, 7).map(to -> size(rank, (int) to)).toArray();
    long[] received = LongStream.range(0, 7).map(from -> size((int) from, rank)).toArray();
    int[] input = new int[(int) LongStream.of(sent).sum()];
    int[] expected = new int[(int) LongStream.of(received).sum()];
    for (int other = 0, out = 0, in = 0; other < 7; other++) {
      Arrays.fill(input, out, out += (int) sent[other], 10 * rank + other);
      Arrays.fill(expected, in, in += (int) received[other], 10 * other + rank);
    }
    int[] result = new int[expected.length];
    world.allToAllv(Blocks.of(Buf.of(input), sent), Blocks.of(Buf.of(result), received));
    assertThat(result).isEqualTo(expected);
  }

  @MpiTest(ranks = 4)
  void aBlockOfAnotherSizeShowsBothCalls(Comm world) {
    long[] counts = {1, 1, 1, 1};
    Buf<int[]> own = Buf.of(new int[world.rank() == 2 ? 2 : 1]);
    if (world.rank() == 0) {
      assertRefused(
          ErrorClass.TRUNCATE,
          () -> world.gatherv(own, Blocks.of(Buf.of(new int[4]), counts), 0),
          "8 bytes came, not 4",
          "rank 2 called gatherv(int, root 0)");
    } else {
      world.gatherv(own, null, 0);
    }
    assertThat(world.allGather(world.rank())).containsExactly(0, 1, 2, 3);
  }

  @MpiTest(ranks = 4)
  void theRootHearsOfAnotherCallWhoeverFindsIt(Comm world) {
    Buf<int[]> own = Buf.of(new int[1]);
    Blocks<int[]> all = Blocks.of(Buf.of(new int[4]), new long[] {1, 1, 1, 1});
    boolean leads = Placement.shareMemory(1, 2) && !Placement.shareMemory(0, 1);
    if (world.rank() == 2) {
      world.gather(own, null, 0);
    } else if (world.rank() == 0 || (world.rank() == 1 && leads)) {
      assertRefused(
          ErrorClass.NOT_SAME,
          () -> world.gatherv(own, all, 0),
          "rank 2 called gather(int, root 0)",
          "called gatherv(");
    } else {
      world.gatherv(own, all, 0);
    }
  }

  @MpiTest(ranks = 4)
  void aBlockOfAnotherTypeFailsOnlyItsReceiver(Comm world) {
    Blocks<int[]> all = Blocks.of(Buf.of(new int[] {5, 6, 7, 8}), new long[] {1, 1, 1, 1});
    int[] own = new int[1];
    if (world.rank() == 2) {
      assertRefused(
          ErrorClass.TYPE,
          () -> world.scatterv(null, Buf.of(new float[1]), 0),
          "rank 0 called scatterv(int, root 0), and this rank called scatterv(float, root 0)");
    } else {
      world.scatterv(all, Buf.of(own), 0);
      assertThat(own).containsExactly(5 + world.rank());
    }
  }
}
