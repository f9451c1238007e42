package dev.cohort.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Calls among more ranks than processors, which add long sums up in one shared place. */
class CrowdTest {
  private static final int RANKS = Math.max(4, Runtime.getRuntime().availableProcessors() + 1);
  private static final int LONG_ENOUGH = 5000 * RANKS;

  @Test
  void sumsOfEveryLengthFollowOneAnother() {
    Mpi.run(
        RANKS,
        world -> {
          for (int count = LONG_ENOUGH; count < 1_500_000; count = 2 * count + 1) {
            for (Style style : Style.values()) {
              long[] sum = new long[count];
              long[] mine = input(world, count);
              style.run(world, on -> on.allReduce(Buf.of(mine), Buf.of(sum), Op.SUM));
              assertIsSum(world, sum);
            }
          }
        });
  }

  /** Enough of them for the ranks to find their processors, with now and then one that is late. */
  @Test
  void shortCallsStayRightWhoeverComesLast() {
    Mpi.run(
        RANKS,
        world -> {
          int rank = world.rank();
          for (int call = 0; call < 2000; call++) {
            if (call % 97 == rank) {
              Thread.sleep(1);
            }
            long step = call;
            assertThat(world.allReduce(step * rank, Op.SUM))
                .isEqualTo(step * RANKS * (RANKS - 1) / 2);
            long[] blocks =
                LongStream.range(0, RANKS).map(to -> step + (long) rank * RANKS + to).toArray();
            world.allToAll(Buf.of(blocks));
            assertThat(blocks)
                .isEqualTo(
                    LongStream.range(0, RANKS).map(from -> step + from * RANKS + rank).toArray());
            long[] pairs = new long[2 * RANKS];
            world.allGather(Buf.of(new long[] {step, rank}), Buf.of(pairs));
            assertThat(pairs)
                .isEqualTo(
                    LongStream.range(0, RANKS)
                        .flatMap(from -> LongStream.of(step, from))
                        .toArray());
            world.barrier();
          }
        });
  }

  @Test
  void moreSumsAtOnceThanThereAreBoardsStayApart() {
    Mpi.run(
        RANKS,
        world -> {
          try (Comm reversed = world.split(0, -world.rank())) {
            List<long[]> sums = new ArrayList<>();
            List<Request> requests = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
              sums.add(input(world, LONG_ENOUGH + i));
              Comm comm = i % 2 == 0 ? world : reversed;
              requests.add(comm.async().allReduce(Buf.of(sums.getLast()), Op.SUM));
            }
            Request.awaitAll(requests);
            sums.forEach(sum -> assertIsSum(world, sum));
          }
        });
  }

  @Test
  void everyRankHearsThatOneHasAnotherCount() {
    Mpi.run(
        RANKS,
        world -> {
          int count = LONG_ENOUGH + (world.rank() == 2 ? 1 : 0);
          assertThatThrownBy(() -> world.allReduce(Buf.of(new long[count]), Op.SUM))
              .isInstanceOf(MpiException.class)
              .hasMessageContaining("ranks disagree about the count");
          long[] sum = input(world, LONG_ENOUGH);
          world.allReduce(Buf.of(sum), Op.SUM);
          assertIsSum(world, sum);
        });
  }

  private static long[] input(Comm world, int count) {
    return LongStream.range(0, count).map(i -> (count + i) * (1 + world.rank())).toArray();
  }

  private static void assertIsSum(Comm world, long[] sum) {
    long weight = (long) world.size() * (world.size() + 1) / 2;
    long[] expected = LongStream.range(0, sum.length).map(i -> (sum.length + i) * weight).toArray();
    assertThat(Arrays.mismatch(sum, expected)).isEqualTo(-1);
  }
}
