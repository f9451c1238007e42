package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.one;
import static dev.cohort.conformance.Fixtures.receiveInt;
import static dev.cohort.conformance.Fixtures.right;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Comparison;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Group;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.Session;
import dev.cohort.mpi.ValueRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

class CreationTest {
  @MpiTest(ranks = 5)
  void createTakesDisjointGroupsInTheirOrder(Comm world) {
    int[] members = world.rank() % 2 == 0 ? new int[] {4, 0} : new int[] {1, 3};
    Group group = world.group().include(members);
    try (Comm byAll = world.create(group);
        Comm byMembers = world.createGroup(group, 0)) {
      for (Comm made : new Comm[] {byAll, byMembers}) {
        if (world.rank() == 2) {
          assertThat(made).isNull();
          continue;
        }
        int[] got = new int[2];
        made.allGather(one(world.rank()), Buf.of(got));
        assertThat(got).isEqualTo(members);
        assertThat(made.group()).isEqualTo(group);
        assertRefused(ErrorClass.GROUP, () -> made.create(world.group()), "create", "lacks");
      }
    }
    assertThat(world.create(Group.EMPTY)).isNull();
  }

  @MpiTest(ranks = 3)
  void threadsCreateGroupsAtOnceUnderDifferentTags(Comm world) throws Exception {
    race(which -> world.createGroup(world.group(), which << 30));
  }

  @MpiTest(ranks = 3)
  void threadsCreateFromASessionAtOnceUnderTagsWithOneHashCode() throws Exception {
    try (Session session = Session.open()) {
      race(which -> session.createComm(session.group(Session.WORLD), which == 0 ? "Aa" : "BB"));
    }
  }

  /** Has two threads make communicators, and checks that each meets only its like. */
  private static void race(IntFunction<Comm> create) throws Exception {
    var other = new FutureTask<Void>(() -> meet(create, 1), null);
    Thread.ofPlatform().daemon().start(other);
    meet(create, 0);
    other.get();
  }

  private static void meet(IntFunction<Comm> create, int which) {
    for (int round = 0; round < 50; round++) {
      try (Comm made = create.apply(which)) {
        assertThat(made.allReduce(which, Op.SUM)).isEqualTo(which * made.size());
      }
    }
  }

  @MpiTest(
      ranks = 3,
      mode = {Mode.THREADS, Mode.PROCESSES})
  void allRanksOfOneHostShareMemory(Comm world) {
    try (Comm shared = world.splitShared(-world.rank())) {
      int[] neighbors =
          IntStream.of(2, 1, 0).filter(rank -> Placement.shareMemory(world.rank(), rank)).toArray();
      assertThat(shared.group()).isEqualTo(world.group().include(neighbors));
    }
  }

  @MpiTest(ranks = {1, 4})
  void severalDuplicatesMayBeOutstanding(Comm world) {
    // Rank 0 goes ahead, which would deadlock if starting waited for the others.
    if (world.rank() > 0) {
      receiveInt(world, 0, 0);
    }
    List<ValueRequest<Comm>> requests = Stream.generate(world::duplicateAsync).limit(5).toList();
    for (int rank = 1; world.rank() == 0 && rank < world.size(); rank++) {
      world.send(one(0), rank, 0);
    }
    Request.awaitAll(requests.reversed());
    for (int i = 0; i < 5; i++) {
      requests.get(i).value().send(one(i), right(world), 0);
    }
    for (int i = 4; i >= 0; i--) {
      try (Comm copy = requests.get(i).value()) {
        assertThat(receiveInt(copy, Mpi.ANY_SOURCE, Mpi.ANY_TAG)).isEqualTo(i);
      }
    }
  }

  @MpiTest(ranks = 2)
  void comparisonsNamesAndHints(Comm world) {
    world.setInfo(Map.of("a", "1", "b", "2"));
    world.setInfo(Map.of("b", "3"));
    try (Comm copy = world.duplicate();
        Comm reversed = world.split(0, -world.rank())) {
      assertThat(Stream.of(world, copy, reversed, world.self()).map(world::compare))
          .containsExactly(
              Comparison.IDENTICAL, Comparison.CONGRUENT, Comparison.SIMILAR, Comparison.UNEQUAL);
      reversed.setName("reversed");
      assertThat(Stream.of(world, copy, reversed, world.self()).map(Comm::name))
          .containsExactly("MPI_COMM_WORLD", "", "reversed", "MPI_COMM_SELF");
      assertThat(world.info()).isEqualTo(Map.of("a", "1", "b", "3"));
      assertThat(copy.info()).isEmpty();
    }
  }

  @Tag("slow")
  @MpiTest(
      ranks = 2,
      mode = Mode.PROCESSES,
      jvmOptions = {"-Xms16m", "-Xmx16m"},
      timeoutSeconds = 300)
  void aMillionCyclesFitASmallHeap(Comm world) {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(16L << 20);
    long total = 0;
    for (int cycle = 0; cycle < 1_000_000; cycle++) {
      try (Comm made = cycle % 100 == 1 ? world.split(0, 0) : world.duplicate()) {
        total += cycle % 100 == 0 ? made.allReduce(1, Op.SUM) : 0;
      }
    }
    assertThat(total).isEqualTo(20_000);
  }
}
