package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.PersistentRequest;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.collective.Script;
import dev.cohort.mpi.plan.Collective;
import dev.cohort.mpi.plan.Planner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CollectiveTest {
  private static final List<Collective> COLLECTIVES =
      Stream.of(Collective.values()).filter(c -> !c.amongNeighbors()).toList();

  static Stream<Arguments> algorithms() {
    return COLLECTIVES.stream()
        .flatMap(c -> Planner.algorithms(c).stream().map(name -> Arguments.of(c, name)));
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  void everyAlgorithmGivesTheSerialResultInEveryStyle(Collective collective, String algorithm) {
    System.setProperty(Script.ALGORITHM_PROPERTY, algorithm);
    try {
      Mpi.run(
          9,
          world -> {
            for (int ranks = 1; ranks <= world.size(); ranks++) {
              try (Comm comm =
                  world.split(world.rank() < ranks ? 0 : Mpi.UNDEFINED, -world.rank())) {
                if (comm != null) {
                  Trial.all(comm, collective, 0, 1, 37);
                }
              }
            }
          });
    } finally {
      System.clearProperty(Script.ALGORITHM_PROPERTY);
    }
  }

  @MpiTest(ranks = {2, 3, 5})
  void longVectorsGiveTheSerialResult(Comm world) {
    for (Collective collective : COLLECTIVES) {
      Trial.all(world, collective, 30_011);
    }
  }

  @MpiTest(ranks = 3, mode = Mode.PROCESSES)
  void processesGiveTheSerialResult(Comm world) {
    for (Collective collective : COLLECTIVES) {
      Trial.all(world, collective, 2, 5000);
    }
  }

  @Test
  void noRankLeavesABarrierBeforeAllHaveCome() {
    var arrived = new AtomicInteger();
    Mpi.run(
        5,
        world -> {
          for (int round = 1; round <= 30; round++) {
            Thread.sleep(round % world.size() == world.rank() ? 2 : 0);
            arrived.incrementAndGet();
            Style.values()[round % 3].run(world, on -> on.barrier());
            assertThat(arrived.get()).isGreaterThanOrEqualTo(round * world.size());
          }
        });
  }

  @MpiTest(ranks = {2, 3, 6, 7})
  void allReduceGivesEveryRankTheSameBitsEveryTime(Comm world) throws InterruptedException {
    for (int count : new int[] {1, 3000, 70_000}) {
      var random = new Random(world.rank());
      double[] mine = random.doubles(count).map(x -> Math.tan(100 * x)).toArray();
      double[] first = new double[count];
      world.allReduce(Buf.of(mine), Buf.of(first), Op.SUM);
      double[] ofRankZero = first.clone();
      world.broadcast(Buf.of(ofRankZero), 0);
      assertThat(Arrays.mismatch(first, ofRankZero)).isEqualTo(-1);
      for (Style style : Style.values()) {
        Thread.sleep(random.nextInt(3));
        double[] again = mine.clone();
        style.run(world, on -> on.allReduce(Buf.of(again), Op.SUM));
        assertThat(Arrays.mismatch(first, again)).isEqualTo(-1);
      }
    }
  }

  @Test
  void thePlansForACrowdChangeNoBitOfASum() {
    assertThat(sumsOfUpTo11Ranks("central"))
        .hasSize(11)
        .isEqualTo(sumsOfUpTo11Ranks("direct"))
        .isEqualTo(sumsOfUpTo11Ranks("butterfly"))
        .isNotEqualTo(sumsOfUpTo11Ranks("ring"));
    assertThat(sumsOfUpTo11Ranks("board")).isEqualTo(sumsOfUpTo11Ranks("ring"));
  }

  private static List<String> sumsOfUpTo11Ranks(String algorithm) {
    List<String> sums = new ArrayList<>();
    System.setProperty(Script.ALGORITHM_PROPERTY, algorithm);
    try {
      Mpi.run(
          11,
          world -> {
            for (int ranks = 1; ranks <= world.size(); ranks++) {
              double[] sum = new Random(world.rank()).doubles(50).map(Math::tan).toArray();
              try (Comm comm = world.split(world.rank() < ranks ? 0 : 1, 0)) {
                comm.allReduce(Buf.of(sum), Op.SUM);
                sum[0] = comm.allReduce(sum[0] / (1 + comm.rank()), Op.SUM);
              }
              if (world.rank() == 0) {
                sums.add(Arrays.toString(sum));
              }
            }
          });
    } finally {
      System.clearProperty(Script.ALGORITHM_PROPERTY);
    }
    return sums;
  }

  @MpiTest(ranks = {1, 4})
  void scalarsNeedNoBuffer(Comm world) {
    int rank = world.rank();
    int last = world.size() - 1;
    assertThat(world.broadcast(rank, last)).isEqualTo(last);
    assertThat(world.broadcast((long) rank << 40, last)).isEqualTo((long) last << 40);
    assertThat(world.broadcast(rank + 0.5, last)).isEqualTo(last + 0.5);
    assertThat(world.allReduce(rank, Op.MAX)).isEqualTo(last);
    assertThat(world.allReduce(2L, Op.PRODUCT)).isEqualTo(2L << last);
    assertThat(world.allReduce(rank - 0.5, Op.MIN)).isEqualTo(-0.5);
    assertThat(world.reduce(1, Op.SUM, last)).isEqualTo(rank == last ? last + 1 : 1);
    assertThat(world.reduce(1L, Op.SUM, last)).isEqualTo(rank == last ? last + 1 : 1);
    assertThat(world.reduce(1.0, Op.SUM, last)).isEqualTo(rank == last ? last + 1 : 1);
  }

  private record Best(double value, int index) {}

  @MpiTest(ranks = {2, 5})
  void locationsSurviveUnitsThatChunksCut(Comm world) {
    Best[] best = new Best[20_000];
    Arrays.setAll(best, i -> new Best((i + world.rank()) % world.size() >> 1, world.rank()));
    world.allReduce(Buf.of(best), Op.MINLOC);
    for (int i = 0; i < best.length; i++) {
      int first = 0;
      while ((i + first) % world.size() / 2 != 0) {
        first++;
      }
      assertThat(best[i]).isEqualTo(new Best(0, first));
    }
  }

  @MpiTest(ranks = {2, 3})
  void allToAllwTransposesAMatrix(Comm world) {
    int n = 2 * world.size();
    int[] rows = new int[2 * n];
    Arrays.setAll(rows, i -> 2 * n * world.rank() + i);
    int[] columns = new int[2 * n];
    Datatype<int[]> tile = Datatype.INT.vector(2, 2, n);
    Datatype<int[]> turned = Datatype.INT.vector(2, 1, n).hvector(2, 1, Integer.BYTES);
    List<Buf<int[]>> out = new ArrayList<>();
    List<Buf<int[]>> in = new ArrayList<>();
    for (int rank = 0; rank < world.size(); rank++) {
      out.add(Buf.of(rows).at(2L * rank, tile));
      in.add(Buf.of(columns).at(2L * rank, turned));
    }
    world.allToAllw(Blocks.of(out), Blocks.of(in));
    for (int i = 0; i < 2 * n; i++) {
      assertThat(columns[i]).isEqualTo(i % n * n + 2 * world.rank() + i / n);
    }
  }

  @MpiTest(ranks = 3)
  void manyMayBeOutstandingAndPersistentOnesStartInAnyOrder(Comm world)
      throws InterruptedException {
    int[] values = new int[200];
    Arrays.setAll(values, i -> i);
    List<Request> requests = new ArrayList<>();
    List<PersistentRequest> persistent = new ArrayList<>();
    for (int i = 0; i < values.length; i += 2) {
      requests.add(world.async().allReduce(Buf.of(values).slice(i, 1), Op.SUM));
      persistent.add(world.persistent().allReduce(Buf.of(values).slice(i + 1, 1), Op.SUM));
    }
    Fixtures.assertRefused(ErrorClass.REQUEST, requests.getFirst()::cancel, "collective");
    PersistentRequest.startAll(world.rank() == 0 ? persistent.reversed() : persistent);
    until(() -> Request.testAll(persistent));
    Request.awaitAll(requests.reversed());
    for (int i = 0; i < values.length; i++) {
      assertThat(values[i]).isEqualTo(3 * i);
    }
  }

  @MpiTest(ranks = 2)
  void anOperatorThatThrowsOrCallsMpiFailsItsCall(Comm world) {
    Buf<long[]> data = Buf.of(new long[1]);
    Fixtures.assertRefused(
        ErrorClass.OP, () -> world.allReduce(data, Op.ofLongs((a, b) -> a / b)), "by zero");
    Fixtures.assertRefused(
        ErrorClass.OP,
        () -> world.allReduce(data, Op.ofLongs((a, _) -> world.allReduce(a, Op.SUM))),
        "may not call MPI");
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
  }

  /** The exception of a compiled {@code Math.addExact} may have no message. */
  private static int addOrThrow(int a, int b) {
    if ((long) a + b > Integer.MAX_VALUE) {
      throw new ArithmeticException("overflow");
    }
    return a + b;
  }

  @MpiTest(ranks = {4, 5})
  void noRankGetsAResultThatAFailureHasSpoilt(Comm world) {
    for (int count : new int[] {1, 100_000}) {
      int[] values = new int[count];
      values[count / 2] = world.rank() < 2 ? Integer.MAX_VALUE : 1;
      Fixtures.assertRefused(
          ErrorClass.OP,
          () -> world.allReduce(Buf.of(values), Op.ofInts(CollectiveTest::addOrThrow)),
          "overflow");
    }
    int[] uneven = new int[world.rank() == 3 ? 1 : 2];
    assertThatThrownBy(() -> world.allReduce(Buf.of(uneven), Op.SUM))
        .hasMessageContaining("disagree");
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(world.size());
  }

  @MpiTest(ranks = 2)
  void twoThreadsCannotShareACommunicatorsCollectiveCalls(Comm world) throws InterruptedException {
    if (world.rank() == 0) {
      Thread first = Thread.ofPlatform().start(world::barrier);
      until(() -> first.getState() == Thread.State.WAITING);
      Fixtures.assertRefused(ErrorClass.COMM, world::barrier, "another thread");
      Fixtures.assertRefused(ErrorClass.COMM, () -> world.async().barrier(), "another thread");
      world.send(Buf.empty(), 1, 0);
      first.join();
    } else {
      world.receive(Buf.empty(), 0, 0);
      world.barrier();
    }
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
  }
}
