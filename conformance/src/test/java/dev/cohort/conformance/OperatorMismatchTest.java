package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.PersistentRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Timeout;

/** Users' operators are compared by what they make of the ranks' own data. */
@Timeout(60)
class OperatorMismatchTest {
  record Run(int first, int last, double weight) {}

  /** Only the last rank takes the least. */
  private static Op<int[]> extreme(Comm world) {
    boolean last = world.rank() == world.size() - 1;
    return Op.ofInts((a, b) -> last ? Math.min(a, b) : Math.max(a, b));
  }

  private static Buf<int[]> data(Comm world) {
    return Buf.of(new int[] {0, world.rank() + 1});
  }

  private static int reduced(Comm world, int value, Op<int[]> op) {
    int[] data = {value};
    world.allReduce(Buf.of(data), op);
    return data[0];
  }

  @MpiTest(ranks = 2)
  void bothRanksSeeWhatEachOperatorMakes(Comm world) {
    Op<int[]> op = extreme(world);
    PersistentRequest persistent = world.persistent().allReduce(data(world), op);
    List<Runnable> calls =
        List.of(
            () -> world.allReduce(data(world), op),
            () -> world.reduce(data(world), Buf.of(new int[2]), op, 0),
            () -> world.scan(data(world), op),
            () -> world.reduceScatterBlock(data(world), Buf.of(new int[1]), op),
            () -> world.reduceScatter(Blocks.of(data(world), new long[] {2, 0}), op),
            () -> world.async().allReduce(data(world), op).await(),
            () -> {
              persistent.start();
              persistent.await();
            });
    for (Runnable call : calls) {
      assertRefused(
          ErrorClass.NOT_SAME,
          call::run,
          "ranks disagree about the operator; rank " + (1 - world.rank()) + " called",
          "which makes " + (world.rank() + 1) + " of 1 and 2, and this rank called",
          "which makes " + (2 - world.rank()));
    }
  }

  @MpiTest(ranks = 5)
  void noRankGetsAResultOfTwoOperators(Comm world) {
    assertRefused(
        ErrorClass.NOT_SAME,
        () -> world.allReduce(data(world), extreme(world)),
        "makes 4",
        "makes 5");
    assertThat(reduced(world, 1, Op.ofInts(Integer::sum))).isEqualTo(5);
  }

  @MpiTest(ranks = 2)
  void operatorsOfAnotherKindShowBothCalls(Comm world) {
    Op<int[]> sum = Op.ofInts(Integer::sum);
    boolean first = world.rank() == 0;
    assertRefused(
        ErrorClass.NOT_SAME,
        () -> world.allReduce(data(world), first ? sum : sum.commutative()),
        "allReduce(int, a user's operator)",
        "allReduce(int, a user's commutative operator)");
    assertRefused(
        ErrorClass.NOT_SAME,
        () -> world.allReduce(data(world), first ? sum : Op.SUM),
        "allReduce(int, a user's operator)",
        "allReduce(int, SUM)");
  }

  @MpiTest(ranks = 3)
  void oneOperatorMayBeWrittenInSeveralWays(Comm world) {
    Op<double[]> norm =
        switch (world.rank()) {
          case 0 -> Op.ofDoubles(Math::hypot);
          case 1 -> Op.ofDoubles((a, b) -> Math.nextUp(Math.sqrt(a * a + b * b)));
          default ->
              Op.of(double[].class, (in, inOut, _) -> inOut[0] = Math.hypot(inOut[0], in[0]));
        };
    double[] length = {new double[] {2, 3, 6}[world.rank()]};
    world.allReduce(Buf.of(length), norm);
    assertThat(length[0]).isBetween(6.999, 7.001);
  }

  @MpiTest(ranks = 4)
  void anOperatorSeesOnlyNeighbouringRanksDataInTheirOrder(Comm world) {
    List<String> gaps = new ArrayList<>();
    Op<Run[]> join =
        Op.ofRecords(
            Run.class,
            (a, b) -> {
              if (a.last + 1 != b.first) gaps.add(a + " " + b);
              return new Run(a.first, b.last, a.weight + b.weight);
            });
    Run[] runs = {new Run(world.rank(), world.rank(), 1)};
    world.allReduce(Buf.of(runs), join);
    assertThat(runs).containsExactly(new Run(0, 3, 4));
    assertThat(gaps).isEmpty();
  }

  @MpiTest(ranks = 4)
  void chanceAndExceptionsProveNothing(Comm world) {
    var random = new Random(world.rank() * 1_000_003L);
    Op<int[]> pick = Op.ofInts((a, b) -> random.nextBoolean() ? a : b);
    for (int i = 0; i < 10; i++) {
      assertThat(reduced(world, world.rank(), pick)).isBetween(0, 3);
    }
    // The call adds the first two and the last two, so only the audit meets an overflow.
    int big = world.rank() % 3 == 0 ? -Integer.MAX_VALUE : Integer.MAX_VALUE;
    assertThat(reduced(world, big, Op.ofInts(Math::addExact))).isZero();
  }

  @MpiTest(ranks = 2)
  void aMistakeLateInALoopIsFoundWithinSomeCalls(Comm world) {
    Op<int[]> same = Op.ofInts(Math::max);
    Op<int[]> other = extreme(world);
    int calls = 0;
    try {
      for (; calls < 2000; calls++) {
        world.allReduce(data(world), calls < 1050 ? same : other);
      }
    } catch (MpiException e) {
      assertThat(e).hasMessageContaining("disagree about the operator");
    }
    assertThat(calls).isBetween(1050, 1151);
  }
}
