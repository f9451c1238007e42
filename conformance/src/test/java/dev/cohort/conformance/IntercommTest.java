package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.one;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Comparison;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.ErrorHandler;
import dev.cohort.mpi.Group;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Session;
import dev.cohort.mpi.Status;
import dev.cohort.mpi.collective.Script;
import dev.cohort.mpi.plan.Call;
import dev.cohort.mpi.plan.Collective;
import dev.cohort.mpi.plan.Planner;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IntercommTest {
  private static final List<Collective> COLLECTIVES =
      Stream.of(Collective.values())
          .filter(
              c -> !c.amongNeighbors() && c != Collective.SCAN && c != Collective.EXCLUSIVE_SCAN)
          .toList();

  /** Joins the ranks below a boundary to the rest. Each group's last rank is its leader. */
  private static Comm join(Comm all, int boundary) {
    boolean low = all.rank() < boundary;
    try (Comm own = all.split(low ? 0 : 1, 0)) {
      return own.createIntercomm(own.size() - 1, all, low ? all.size() - 1 : boundary - 1, 9);
    }
  }

  static Stream<String> algorithms() {
    return COLLECTIVES.stream().flatMap(c -> Planner.algorithms(c).stream()).distinct();
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  @Timeout(120)
  void everyAlgorithmGivesTheSerialResultInEveryStyle(String algorithm) {
    List<Collective> affected = COLLECTIVES.stream().filter(c -> mayUse(c, algorithm)).toList();
    System.setProperty(Script.ALGORITHM_PROPERTY, algorithm);
    try {
      Mpi.run(
          9,
          world -> {
            for (int[] sizes : new int[][] {{1, 1}, {1, 3}, {2, 1}, {2, 2}, {3, 2}, {4, 5}}) {
              try (Comm all =
                  world.split(
                      world.rank() < sizes[0] + sizes[1] ? 0 : Mpi.UNDEFINED, -world.rank())) {
                if (all != null) {
                  tryAll(all, sizes[0], affected, 0, 1, 37);
                }
              }
            }
          });
    } finally {
      System.clearProperty(Script.ALGORITHM_PROPERTY);
    }
  }

  private static boolean mayUse(Collective collective, String algorithm) {
    var call =
        new Call(collective, 0, 4, 0, 1024, List.of(), List.of(), 8, true, false, 4, 1024, null);
    return Planner.algorithms(call).contains(algorithm);
  }

  @Tag("slow")
  @MpiTest(ranks = 3, mode = Mode.PROCESSES)
  void processesGiveTheSerialResult(Comm world) {
    tryAll(world, 2, COLLECTIVES, 2);
  }

  @MpiTest(ranks = 3)
  void longVectorsCrossInBothDirectionsAtOnce(Comm world) {
    tryAll(world, 1, COLLECTIVES, 17_001);
  }

  private static void tryAll(Comm all, int boundary, List<Collective> collectives, int... counts) {
    try (Comm inter = join(all, boundary)) {
      for (Collective collective : collectives) {
        InterTrial.all(inter, all.rank() < boundary ? 0 : 1, collective, counts);
      }
    }
  }

  @Test
  @Timeout(60)
  void noRankLeavesABarrierBeforeTheOtherGroupHasCome() {
    var arrived = new AtomicIntegerArray(2);
    Mpi.run(
        5,
        world -> {
          int side = world.rank() < 2 ? 0 : 1;
          try (Comm inter = join(world, 2)) {
            for (int round = 1; round <= 15; round++) {
              Thread.sleep(round % world.size() == world.rank() ? 2 : 0);
              arrived.incrementAndGet(side);
              Style.values()[round % 3].run(inter, on -> on.barrier());
              assertThat(arrived.get(1 - side)).isGreaterThanOrEqualTo(round * inter.remoteSize());
            }
          }
        });
  }

  @MpiTest(ranks = {3, 5})
  void messagesNameRanksOfTheRemoteGroup(Comm world) {
    Group low = world.group().include(0, 1);
    Group own = world.rank() < 2 ? low : world.group().difference(low);
    Group other = world.group().difference(own);
    try (Session session = Session.open();
        Comm inter = join(world, 2);
        Comm copy = inter.duplicate();
        Comm async = inter.duplicateAsync().value();
        Comm fromGroups = session.createIntercomm(own, other, "pair")) {
      List<Comm> comms = List.of(inter, copy, async, fromGroups);
      for (int i = 0; i < comms.size(); i++) {
        assertThat(comms.get(i).group()).isEqualTo(own);
        assertThat(comms.get(i).remoteGroup()).isEqualTo(other);
        for (int rank = 0; rank < other.size(); rank++) {
          comms.get(i).send(one(own.rank()), rank, i);
        }
      }
      for (Comm comm : comms.reversed()) {
        for (int rank = 0; rank < other.size(); rank++) {
          int[] sender = new int[1];
          Status status = comm.receive(Buf.of(sender), Mpi.ANY_SOURCE, Mpi.ANY_TAG);
          assertThat(status.source()).isEqualTo(sender[0]);
          assertThat(status.tag()).isEqualTo(comms.indexOf(comm));
        }
      }
      assertThat(inter.compare(fromGroups)).isEqualTo(Comparison.CONGRUENT);
      assertThat(inter.compare(world)).isEqualTo(Comparison.UNEQUAL);
      assertRefused(ErrorClass.RANK, () -> inter.send(one(0), other.size(), 0));
      assertRefused(ErrorClass.COMM, () -> inter.scan(one(0), one(0), Op.SUM), "scan");
      assertRefused(ErrorClass.BUFFER, () -> inter.allReduce(one(0), Op.SUM), "in place");
    }
  }

  @MpiTest(ranks = 5)
  void mergePutsTheHighGroupLast(Comm world) {
    try (Comm inter = join(world, 2);
        Comm kept = inter.merge(world.rank() >= 2);
        Comm swapped = inter.merge(world.rank() < 2);
        Comm tied = inter.merge(true)) {
      assertThat(kept.group()).isEqualTo(world.group());
      assertThat(swapped.group()).isEqualTo(world.group().include(2, 3, 4, 0, 1));
      assertThat(tied.group()).isIn(kept.group(), swapped.group());
      for (Comm merged : List.of(kept, swapped, tied)) {
        assertThat(merged.allReduce(1 << merged.rank(), Op.SUM)).isEqualTo(31);
      }
    }
  }

  @MpiTest(ranks = 7)
  void splitAndCreateKeepTwoGroups(Comm world) {
    int rank = world.rank();
    int[] colors = {0, 1, 0, 2, 0, Mpi.UNDEFINED, 0};
    try (Comm inter = join(world, 3);
        Comm part = inter.split(colors[rank], -rank);
        Comm made =
            inter.create(rank < 3 ? inter.group().include(2, 0) : inter.group().include(3, 1))) {
      for (Comm comm : new Comm[] {part, made}) {
        if (colors[rank] != 0) {
          assertThat(comm).isNull();
          continue;
        }
        int[] remote = new int[2];
        comm.allGather(one(rank), Buf.of(remote));
        assertThat(remote).isEqualTo(rank < 3 ? new int[] {6, 4} : new int[] {2, 0});
      }
      assertThat(inter.create(rank < 3 ? Group.EMPTY : inter.group())).isNull();
    }
  }

  @MpiTest(ranks = 2)
  void joiningOutlastsAnInterruptOfTheLeader(Comm world) throws InterruptedException {
    Comm own = world.self().duplicate();
    own.setErrorHandler(ErrorHandler.ABORT);
    if (world.rank() == 0) {
      Thread.currentThread().interrupt();
    } else {
      Thread.sleep(50); // Rank 0 must come to wait.
    }
    try (own;
        Comm inter = own.createIntercomm(0, world, 1 - world.rank(), 0)) {
      assertThat(Thread.interrupted()).isEqualTo(world.rank() == 0);
      assertThat(inter.allGather(world.rank())).containsExactly(1 - world.rank());
    }
  }
}
