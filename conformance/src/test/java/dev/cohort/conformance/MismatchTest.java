package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.one;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Ranks that disagree about a collective call learn what each has called. */
@Timeout(60)
class MismatchTest {
  record IdFirst(int id, float weight) {}

  record AlsoIdFirst(int key, float value) {}

  record IdLast(float weight, int id) {}

  private static void assertShowsBoth(
      Comm world, ErrorClass errorClass, Runnable call, String first, String second) {
    String[] calls = {first, second};
    int other = 1 - world.rank();
    assertRefused(
        errorClass,
        call::run,
        "rank " + other + " called " + calls[other],
        "this rank called " + calls[world.rank()]);
  }

  @MpiTest(ranks = 2)
  void anotherOperationOperatorOrTypeShowsBothCalls(Comm world) {
    boolean first = world.rank() == 0;
    assertShowsBoth(
        world,
        ErrorClass.NOT_SAME,
        () -> world.allReduce(1, first ? Op.SUM : Op.MAX),
        "allReduce(int, SUM)",
        "allReduce(int, MAX)");
    assertShowsBoth(
        world,
        ErrorClass.NOT_SAME,
        first ? world::barrier : () -> world.allGather(1.0),
        "barrier()",
        "allGather(double)");
    assertShowsBoth(
        world,
        ErrorClass.TYPE,
        first ? () -> world.allReduce(1L, Op.SUM) : () -> world.allReduce(1.0, Op.SUM),
        "allReduce(long, SUM)",
        "allReduce(double, SUM)");
  }

  /** Each of these calls begins with one of plain numbers, which must not pass for the user's. */
  @MpiTest(ranks = 2)
  void theLibrarysOwnNumbersAreNeverTakenForData(Comm world) {
    boolean first = world.rank() == 0;
    assertShowsBoth(
        world,
        ErrorClass.NOT_SAME,
        first ? () -> world.allGatherObjects("a", String.class) : () -> world.allGather(1L),
        "allGather(objects)",
        "allGather(long)");
    assertShowsBoth(
        world,
        ErrorClass.NOT_SAME,
        first ? () -> world.allGatherv(one(1)) : () -> world.allGather(1L),
        "allGather(inferred counts)",
        "allGather(long)");
    assertShowsBoth(
        world,
        ErrorClass.NOT_SAME,
        first ? world::duplicate : () -> world.allGather(1),
        "allGather(to make a communicator",
        "allGather(int)");
  }

  @MpiTest(ranks = 2)
  void mixedTypesMatchByTheirPrimitivesAndBytesMatchAny(Comm world) {
    Buf<?> sent = Buf.of(new IdFirst[] {new IdFirst(1, 2)});
    boolean root = world.rank() == 0;
    world.broadcast(root ? sent : Buf.of(new AlsoIdFirst[1]), 0);
    world.broadcast(root ? sent : Buf.of(new byte[8]), 0);
    if (root) {
      world.broadcast(sent, 0);
      world.broadcast(sent, 0);
    } else {
      assertRefused(ErrorClass.NOT_SAME, () -> world.broadcast(Buf.of(new IdLast[1]), 0), "mixed");
      assertRefused(ErrorClass.TYPE, () -> world.broadcast(Buf.of(new long[1]), 0), "mixed");
    }
  }

  @Test
  void ranksThatOnlySendFailTheJobAtItsEnd() {
    assertRefused(
        ErrorClass.NOT_SAME,
        () ->
            Mpi.run(
                2,
                world -> {
                  try (Comm solver = world.duplicate()) {
                    solver.setName("solver");
                    solver.barrier();
                    solver.broadcast(one(1), solver.rank());
                    solver.barrier();
                  }
                }),
        "collective call 2 on solver",
        "called broadcast(int, root 0)",
        "called broadcast(int, root 1)");
  }

  @Test
  void soDoesACallThatOneRankLeavesOut() {
    assertRefused(
        ErrorClass.NOT_SAME,
        () ->
            Mpi.run(
                2,
                world -> {
                  if (world.rank() == 1) {
                    world.reduce(1, Op.SUM, 0);
                  }
                }),
        "rank 1 called reduce(int, SUM, root 0) and sent 4 bytes, and this rank has not made that call");
  }
}
