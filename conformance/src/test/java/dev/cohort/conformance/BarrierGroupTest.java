package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.BarrierGroup;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Request;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BarrierGroupTest {
  /** All ranks draw the same groups. Those outside one run ahead to their next. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 7})
  void noMemberOfAnyGroupLeavesBeforeAllHaveCome(int ranks) {
    int rounds = 400;
    var arrivals = new AtomicIntegerArray(rounds);
    Mpi.run(
        ranks,
        world -> {
          var random = new Random(ranks);
          for (int round = 0; round < rounds; round++) {
            int[] members = IntStream.range(0, ranks).filter(_ -> random.nextInt(3) > 0).toArray();
            BarrierGroup group = world.barrierGroup(members);
            if (group.isMember()) {
              if (round % 100 == world.rank()) {
                Thread.sleep(5);
              }
              arrivals.incrementAndGet(round);
              group.await();
              assertThat(arrivals.get(round)).isEqualTo(members.length);
            }
          }
        });
  }

  @MpiTest(
      ranks = 3,
      mode = {Mode.THREADS, Mode.PROCESSES})
  void othersTakeNoPartAndMessagesGoOn(Comm world) {
    try (Comm comm = world.duplicate()) {
      BarrierGroup pair = world.rank() == 0 ? comm.barrierGroup(0, 2) : comm.barrierGroup(2, 0);
      long[] data = Fixtures.pattern(world.rank(), Fixtures.LONG);
      if (world.rank() == 0) {
        Request any = comm.async().receive(Buf.of(data), Mpi.ANY_SOURCE, Mpi.ANY_TAG);
        pair.await();
        pair.await();
        assertThat(any.await().tag()).isEqualTo(9);
      } else if (world.rank() == 2) {
        Thread.currentThread().interrupt();
        pair.await();
        assertThat(Thread.interrupted()).isTrue();
        comm.sendSynchronous(Buf.of(data), 0, 9);
        pair.await();
      }
    }
  }

  @MpiTest(ranks = 4)
  void twoRanksInDifferentGroupsBothHearOfIt(Comm world) {
    for (int round = 0; round < 2 && world.rank() < 2; round++) {
      BarrierGroup group =
          world.rank() == 0 ? world.barrierGroup(0, 1) : world.barrierGroup(0, 1, 2, 3);
      assertRefused(ErrorClass.NOT_SAME, group::await, "rank " + (1 - world.rank()));
    }
  }

  @MpiTest(ranks = 2)
  void badGroupsAreNamed(Comm world) {
    assertRefused(ErrorClass.RANK, () -> world.barrierGroup(0, 2), "member 2");
    assertRefused(ErrorClass.RANK, () -> world.barrierGroup(1, 0, 1), "twice");
    assertRefused(ErrorClass.GROUP, world.barrierGroup(1 - world.rank())::await, "not in");
    Comm closed = world.duplicate();
    BarrierGroup both = closed.barrierGroup(0, 1);
    both.await();
    closed.close();
    assertRefused(ErrorClass.COMM, both::await, "closed");
  }
}
