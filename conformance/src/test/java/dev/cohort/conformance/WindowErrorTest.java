package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.pattern;
import static dev.cohort.conformance.Fixtures.right;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Attribute;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A wrong call on a window throws, and changes nothing. */
class WindowErrorTest {
  private static final Buf<long[]> ONE = Buf.of(new long[] {1});

  @MpiTest(ranks = 2)
  void anAccessOutsideTheWindowChangesNothing(Comm world) {
    int room = 30_000;
    Exposed.eachKind(
        world,
        room,
        exposed -> {
          Window window = exposed.window;
          int to = right(world);
          try (var _ = window.lock(to)) {
            for (int count : new int[] {2, 1000, room}) {
              long[] values = pattern(1, count);
              Buf<long[]> data = Buf.of(values);
              for (long index : new long[] {-1, room - count + 1, Long.MAX_VALUE / 16}) {
                long at = exposed.at(to, index);
                assertOutside(window, () -> window.put(data, to, at));
                assertOutside(window, () -> window.accumulate(data, Op.SUM, to, at));
                assertOutside(window, () -> window.get(data, to, at));
                assertOutside(window, () -> window.async().get(data, to, at).await());
              }
              Fixtures.assertSame(values, pattern(1, count));
            }
            assertOutside(window, () -> window.fetchAndOp(1L, Op.SUM, to, exposed.at(to, room)));
            Datatype<long[]> backwards = Datatype.LONG.vector(2, 1, -1);
            assertOutside(window, () -> window.put(ONE, to, exposed.at(to, 0), 1, backwards));
            assertThat(window.fetchAndOp(0L, Op.SUM, to, exposed.at(to, room - 1))).isZero();
          }
          world.barrier();
          Fixtures.assertSame(exposed.contents(), new long[room]);
        });
  }

  /** Only the target of a dynamic window knows its bounds, so the error may come with the flush. */
  private static void assertOutside(Window window, Runnable access) {
    assertRefused(
        ErrorClass.RMA_RANGE,
        () -> {
          access.run();
          assertThat(window.flavor()).isEqualTo(Window.Flavor.DYNAMIC);
          window.flushAll();
        });
  }

  @MpiTest(ranks = 2)
  void anAccessOutsideAnEpochChangesNothing(Comm world) {
    Exposed.eachKind(
        world,
        1,
        exposed -> {
          Window window = exposed.window;
          int to = right(world);
          Runnable refused =
              () -> {
                assertRefused(
                    ErrorClass.RMA_SYNC, () -> window.put(ONE, to, exposed.at(to, 0)), "put");
                assertRefused(ErrorClass.RMA_SYNC, () -> window.flush(to), "rank " + to);
              };
          refused.run();
          window.fence(_ -> {});
          refused.run();
          try (var _ = window.lock(world.rank())) {
            refused.run();
          }
          window.lockAll().close();
          refused.run();
          world.barrier();
          assertThat(exposed.contents()).containsExactly(0);
        });
  }

  @MpiTest(ranks = 1)
  void epochsMayNotCross(Comm world) {
    Window window = Window.allocate(world, 1, Datatype.LONG);
    for (Runnable end :
        List.<Runnable>of(
            () -> window.unlock(0), window::unlockAll, window::complete, window::await)) {
      assertRefused(ErrorClass.RMA_SYNC, end::run, "not been");
    }
    try (var _ = window.lock(0)) {
      for (Runnable other :
          List.<Runnable>of(() -> window.lock(0), window::lockAll, window::fence, window::free)) {
        assertRefused(ErrorClass.RMA_SYNC, other::run);
      }
    }
    window.fence();
    window.put(ONE, 0, 0);
    assertRefused(ErrorClass.RMA_SYNC, () -> window.lock(0), "another fence");
    assertRefused(ErrorClass.RMA_SYNC, window::free, "another fence");
    window.fence();
    MemorySegment memory = window.memory();
    window.free();
    assertRefused(ErrorClass.WIN, () -> window.put(ONE, 0, 0), "freed");
    assertRefused(ErrorClass.WIN, () -> window.flush(0), "freed");
    assertRefused(ErrorClass.WIN, window::free, "freed");
    assertThatIllegalStateException().isThrownBy(() -> memory.get(JAVA_LONG, 0));
  }

  @MpiTest(ranks = 2)
  void badArgumentsAreNamed(Comm world) {
    Window window = Window.create(world, Buf.of(new long[4]));
    int to = right(world);
    Buf<long[]> two = Buf.of(new long[2]);
    Op<long[]> unknown = Op.ofLongs(Math::max);
    window.fence();
    assertRefused(ErrorClass.RANK, () -> window.put(ONE, 2, 0), "target 2");
    assertRefused(ErrorClass.TYPE, () -> window.fetchAndOp(1, Op.SUM, to, 0), "long", "int");
    assertRefused(
        ErrorClass.TYPE, () -> window.put(Buf.of(new double[1]), to, 0, 1, Datatype.LONG));
    assertRefused(ErrorClass.TRUNCATE, () -> window.put(two, to, 0, 1, Datatype.LONG));
    assertRefused(ErrorClass.TRUNCATE, () -> window.get(ONE, to, 0, 2, Datatype.LONG));
    assertRefused(ErrorClass.COUNT, () -> window.put(ONE, to, 0, -1, Datatype.LONG));
    assertRefused(ErrorClass.COUNT, () -> window.compareAndSwap(two, two, two, to, 0));
    assertRefused(ErrorClass.TYPE, () -> window.put(two, to, 0, 1, Datatype.LONG.vector(2, 1, 0)));
    assertRefused(ErrorClass.BUFFER, () -> window.getAccumulate(two, two, Op.SUM, to, 0));
    assertRefused(ErrorClass.BUFFER, () -> window.getAccumulate(null, two, Op.SUM, to, 0));
    assertRefused(ErrorClass.BUFFER, () -> window.getAccumulate(two, null, Op.SUM, to, 0));
    assertRefused(ErrorClass.BUFFER, () -> window.put(null, to, 0), "put", "is null");
    assertRefused(ErrorClass.BUFFER, () -> window.get(null, to, 0), "get", "is null");
    assertRefused(ErrorClass.BUFFER, () -> window.accumulate(null, Op.SUM, to, 0), "is null");
    assertRefused(ErrorClass.BUFFER, () -> window.compareAndSwap(ONE, null, ONE, to, 0), "is null");
    // Its bytes wrap around to those of one long.
    assertRefused(ErrorClass.COUNT, () -> window.put(ONE, to, 0, (1L << 61) + 1, Datatype.LONG));
    assertRefused(ErrorClass.OP, () -> window.accumulate(ONE, unknown, to, 0), "not registered");
    assertRefused(ErrorClass.OP, () -> window.accumulate(ONE, Op.NO_OP, to, 0));
    assertRefused(
        ErrorClass.OP,
        () -> window.accumulate(ONE, null, to, 0),
        "accumulate: the operator is null");
    assertRefused(
        ErrorClass.OP,
        () -> window.accumulate(ONE, null, to, 0, 1, Datatype.LONG),
        "accumulate: the operator is null");
    assertRefused(
        ErrorClass.OP,
        () -> window.getAccumulate(ONE, two, null, to, 0),
        "getAccumulate: the operator is null");
    assertRefused(
        ErrorClass.OP,
        () -> window.fetchAndOp(5L, null, to, 0),
        "fetchAndOp: the operator is null");
    assertRefused(
        ErrorClass.OP, () -> window.fetchAndOp(5, null, to, 0), "fetchAndOp: the operator is null");
    assertRefused(
        ErrorClass.OP,
        () -> window.fetchAndOp(5.0, null, to, 0),
        "fetchAndOp: the operator is null");
    assertRefused(ErrorClass.OP, () -> window.register(null), "register: the operator is null");
    assertRefused(ErrorClass.OP, () -> world.allReduce(1, Op.REPLACE), "only for windows");
    assertRefused(ErrorClass.RMA_FLAVOR, () -> window.attach(two), "not dynamic");
    assertRefused(ErrorClass.RMA_FLAVOR, window::memory, "not allocated");
    window.free();
  }

  @MpiTest(ranks = 2)
  void anOperatorThatThrowsFailsTheOriginAndNoFenceHangs(Comm world) {
    Op<long[]> divide = Op.ofLongs((old, value) -> value / old);
    Window window = Window.create(world, Buf.of(new long[1]));
    window.register(divide);
    window.fence();
    if (world.rank() == 0) {
      window.accumulate(ONE, divide, 1, 0);
      assertRefused(ErrorClass.OP, window::fence, "fence", "rank 1");
    } else {
      window.fence();
    }
    window.free();
  }

  @MpiTest(ranks = 3)
  void aRankThatThrowsBetweenTwoFencesLeavesNoOtherWaiting(Comm world) {
    long[] memory = new long[1];
    Window window = Window.create(world, Buf.of(memory));
    if (world.rank() == 1) {
      assertRefused(
          ErrorClass.RMA_RANGE,
          () ->
              window.fence(
                  epoch -> {
                    epoch.put(ONE, 0, 0);
                    epoch.put(ONE, 0, 1);
                  }));
    } else {
      window.fence(_ -> {});
      assertThat(memory).containsExactly(world.rank() == 0 ? 1 : 0);
    }
    world.barrier();
    window.free();
  }

  @MpiTest(ranks = 1)
  void closingAnOldLockLeavesANewerOne(Comm world) {
    Window window = Window.allocate(world, 1, Datatype.LONG);
    Window.Lock old = window.lock(0);
    window.unlock(0);
    try (var _ = window.lockAll()) {
      old.close();
      assertThat(window.fetchAndOp(1L, Op.SUM, 0, 0)).isZero();
    }
    window.free();
  }

  @MpiTest(ranks = 2)
  void detachedMemoryIsOutOfReach(Comm world) {
    Window window = Window.dynamic(world);
    long[] first = {5};
    long[] second = {6};
    long gone = window.attach(Buf.of(first));
    long kept = window.attach(Buf.of(second));
    window.detach(gone);
    assertRefused(ErrorClass.BASE, () -> window.detach(gone));
    assertRefused(ErrorClass.BUFFER, () -> window.attach(null), "is null");
    world.barrier();
    try (var _ = window.lockAll()) {
      assertRefused(ErrorClass.RMA_RANGE, () -> window.fetchAndOp(1L, Op.SUM, right(world), gone));
      assertRefused(ErrorClass.TYPE, () -> window.fetchAndOp(1, Op.SUM, right(world), kept));
      assertThat(window.fetchAndOp(1L, Op.SUM, right(world), kept)).isEqualTo(6);
    }
    window.free();
    assertThat(List.of(first[0], second[0])).containsExactly(5L, 7L);
  }

  @MpiTest(ranks = 3)
  void oneRanksFailureToCreateIsEveryRanks(Comm world) {
    boolean odd = world.rank() == 1;
    assertRefused(ErrorClass.SIZE, () -> Window.allocate(world, odd ? -1 : 8, 1));
    assertRefused(ErrorClass.BUFFER, () -> Window.create(world, odd ? null : ONE));
    Buf<int[]> column = Buf.of(new int[9]).at(0, Datatype.INT.vector(5, 1, 2));
    assertRefused(ErrorClass.TYPE, () -> Window.create(world, odd ? column : ONE));
    assertRefused(ErrorClass.DISP, () -> Window.allocate(world, 8, odd ? 0 : 1));
    assertRefused(ErrorClass.NO_MEM, () -> Window.allocate(world, odd ? 1L << 50 : 8, 1));
    try (var arena = Arena.ofConfined()) {
      Buf<byte[]> memory = odd ? Buf.of(arena.allocate(8)) : Buf.empty();
      assertRefused(ErrorClass.RMA_ATTACH, () -> Window.create(world, memory));
    }
    if (!Placement.shareMemory(0, 1)) {
      assertRefused(ErrorClass.RMA_SHARED, () -> Window.allocateShared(world, 8, 1), "splitShared");
    }
  }

  @MpiTest(ranks = 2)
  void handlersInterceptorsAndAttributesSeeEachThingOnce(Comm world) {
    List<String> seen = new ArrayList<>();
    world.intercept(
        (call, proceed) -> {
          seen.add(call.name());
          proceed.run();
        });
    Window window = Window.create(world, Buf.of(new long[1]));
    window.setErrorHandler((comm, error) -> seen.add(comm.name() + " " + error.errorClass()));
    window
        .attributes()
        .set(Attribute.<String>create((_, v) -> v, (_, v) -> seen.add(v)), "deleted");
    window.setName("table");
    window.setInfo(Map.of("no_locks", "false"));
    try (var _ = window.lockAll()) {
      window.put(ONE, 0, 0);
      window.fetchAndOp(1L, Op.SUM, 1, 0);
      assertRefused(ErrorClass.RMA_RANGE, () -> window.put(ONE, 1, 1));
      window.flush(world.rank());
    }
    window.free();
    world.intercept(null);
    assertThat(String.join(", ", seen))
        .isEqualTo(
            "Window.create, lockAll, put, fetchAndOp, put, MPI_COMM_WORLD RMA_RANGE, flush,"
                + " unlockAll, free, deleted");
    assertThat(window.name()).isEqualTo("table");
    assertThat(window.info()).containsEntry("no_locks", "false");
    assertThat(window.group()).isEqualTo(world.group());
  }
}
