package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.one;
import static dev.cohort.mpi.Datatype.BYTE;
import static dev.cohort.mpi.Datatype.DOUBLE;
import static dev.cohort.mpi.Datatype.FLOAT;
import static dev.cohort.mpi.Datatype.INT;
import static dev.cohort.mpi.Datatype.LONG;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiFile;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Window;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @MpiTest(ranks = 7)
  void ranksThatOnlyHearOfItShowBothCallsToo(Comm world) {
    for (int count : new int[] {1, 50_000}) {
      assertRefused(
          ErrorClass.NOT_SAME,
          () -> world.allReduce(Buf.of(new int[count]), world.rank() == 6 ? Op.MAX : Op.SUM),
          world.rank() == 6 ? "allReduce" : "rank 6 called allReduce(int, MAX)",
          "called allReduce(int, SUM)");
    }
  }

  /** Rank 0's first message has just the length that the others expect. */
  @ParameterizedTest
  @CsvSource({"2, 8192, 4096", "3, 50000, 2"})
  void aPieceOfALongCallNeverPassesForAShortOne(int ranks, int longCount, int shortCount) {
    var returned = new AtomicInteger();
    assertThatThrownBy(
            () ->
                Mpi.run(
                    ranks,
                    world -> {
                      int count = world.rank() == 0 ? longCount : shortCount;
                      world.allReduce(Buf.of(new long[count]), Op.SUM);
                      returned.incrementAndGet();
                    }))
        .hasMessageContaining("ranks disagree about the count");
    assertThat(returned).hasValue(0);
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
        "duplicate()",
        "allGather(int)");
  }

  @MpiTest(ranks = 2)
  void noTwoCallsThatMakeSomethingMatch(Comm world) {
    int[] none = {};
    Map<String, Runnable> calls = new LinkedHashMap<>();
    calls.put("duplicate()", world::duplicate);
    calls.put("split()", () -> world.split(0, 0));
    calls.put("splitShared()", () -> world.splitShared(0));
    calls.put("create()", () -> world.create(world.group()));
    calls.put("cartesian()", () -> world.cartesian(new int[] {2}, new boolean[1]));
    calls.put("graph()", () -> world.graph(new int[2], none));
    calls.put("adjacentGraph()", () -> world.adjacentGraph(none, none));
    calls.put("distributedGraph()", () -> world.distributedGraph(none, none, null));
    calls.put("Window.create()", () -> Window.create(world, one(0)));
    calls.put("Window.allocate()", () -> Window.allocate(world, 1, INT));
    calls.put("Window.allocateShared()", () -> Window.allocateShared(world, 1, INT));
    calls.put("Window.dynamic()", () -> Window.dynamic(world));
    calls.put("open()", () -> MpiFile.open(world, Path.of("never opened")));
    calls.put("allReduceObjects()", () -> world.allReduceObjects("", String.class, String::concat));
    calls.put("allReduce(int, SUM)", () -> world.allReduce(0, Op.SUM));
    assertNoTwoMatch(world, calls);
  }

  @MpiTest(ranks = 2)
  void noTwoCallsOnAWindowMatch(Comm world) {
    Window window = Window.allocate(world, 1, INT);
    Map<String, Runnable> calls = new LinkedHashMap<>();
    calls.put("fence()", window::fence);
    calls.put("register()", () -> window.register(Op.ofInts(Integer::sum)));
    calls.put("free()", window::free);
    assertNoTwoMatch(world, calls);
    window.free();
  }

  private static void assertNoTwoMatch(Comm world, Map<String, Runnable> calls) {
    calls.forEach(
        (first, call) ->
            calls.forEach(
                (second, other) -> {
                  if (!first.equals(second)) {
                    Runnable own = world.rank() == 0 ? call : other;
                    assertShowsBoth(world, ErrorClass.NOT_SAME, own, first, second);
                  }
                }));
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

  @MpiTest(ranks = 2)
  void mixedTypesMatchBlockByBlock(Comm world) {
    boolean first = world.rank() == 0;
    Comm ring = ring(world);
    long[] toOther = {world.rank(), 1 - world.rank()};
    long[] both = {1, 1};
    for (Datatype<byte[]> second : List.of(pair(INT, FLOAT), pair(FLOAT, INT))) {
      Datatype<byte[]> type = first ? pair(INT, FLOAT) : second;
      List<Runnable> calls =
          List.of(
              () -> world.allGatherv(room(type, 1), Blocks.of(room(type, 2), both)),
              () -> world.allToAllv(blocks(type, toOther), blocks(type, toOther)),
              () -> world.allToAllv(blocks(type, both)),
              () -> ring.neighborAllGather(room(type, 1), room(type, 2)),
              () -> ring.neighborAllGatherv(room(type, 1), blocks(type, both)),
              () -> ring.neighborAllToAll(room(type, 2), room(type, 2)),
              () -> ring.neighborAllToAllv(blocks(type, both), blocks(type, both)));
      Runnable gather = () -> world.gatherv(room(type, 1), blocks(type, both), 0);
      Runnable scatter = () -> world.scatterv(blocks(type, both), room(type, 1), 1);
      boolean alike = second.equals(pair(INT, FLOAT));
      for (Runnable call : calls) {
        assertMixedTypes(alike, call);
      }
      assertMixedTypes(alike || !first, gather);
      assertMixedTypes(alike || !first, scatter);
    }
  }

  private static void assertMixedTypes(boolean agree, Runnable call) {
    if (agree) {
      call.run();
    } else {
      assertRefused(ErrorClass.NOT_SAME, call::run, "(mixed primitives, type", "this rank called");
    }
  }

  private static Comm ring(Comm ranks) {
    return requireNonNull(ranks.cartesian(new int[] {ranks.size()}, new boolean[] {true}));
  }

  private static Datatype<byte[]> pair(Datatype<?> one, Datatype<?> other) {
    return Datatype.struct(new long[] {1, 1}, new long[] {0, 4}, List.of(one, other));
  }

  @SuppressWarnings("unchecked") // Bytes hold any datatype.
  private static Datatype<byte[]> onBytes(Datatype<?> type) {
    return (Datatype<byte[]>) type;
  }

  private static Buf<byte[]> room(Datatype<byte[]> type, long count) {
    return Buf.over(new byte[(int) (count * type.extent())], 0, count, type);
  }

  private static Blocks<byte[]> blocks(Datatype<byte[]> type, long[] counts) {
    return Blocks.of(room(type, LongStream.of(counts).sum()), counts);
  }

  /** Returns blocks of 8 bytes with a type each. */
  private static Blocks<byte[]> typed(Datatype<?> one, Datatype<?> other) {
    byte[] memory = new byte[16];
    return Blocks.of(
        List.of(
            Buf.over(memory, 0, 8 / one.size(), onBytes(one)),
            Buf.over(memory, 8, 8 / other.size(), onBytes(other))));
  }

  @MpiTest(ranks = 2)
  void eachBlockMayHaveATypeOfItsOwn(Comm world) {
    boolean first = world.rank() == 0;
    Datatype<?> mixed = pair(INT, FLOAT);
    world.allToAllw(
        first ? typed(mixed, DOUBLE) : typed(BYTE, INT),
        first ? typed(mixed, LONG) : typed(DOUBLE, INT));
    world.allGatherv(room(onBytes(first ? LONG : DOUBLE), 1), typed(first ? BYTE : LONG, DOUBLE));
    assertRefused(
        ErrorClass.TYPE,
        () ->
            world.allToAllw(
                first ? typed(INT, DOUBLE) : typed(DOUBLE, INT),
                first ? typed(INT, LONG) : typed(LONG, INT)),
        "called allToAllv(double), and this rank called allToAllv(long)");
    assertRefused(
        ErrorClass.TYPE, () -> world.allToAllw(typed(mixed, mixed), typed(LONG, LONG)), "as long");
    Comm alone = ring(requireNonNull(world.split(world.rank(), 0)));
    assertRefused(
        ErrorClass.TYPE,
        () -> alone.neighborAllToAllw(typed(INT, DOUBLE), typed(INT, DOUBLE)),
        "sends itself a block of");
  }

  @MpiTest(ranks = 2)
  void anEmptyBlockCannotChangePlacesWithAnother(Comm world) {
    Comm ring = ring(world);
    Datatype<byte[]> type = onBytes(INT);
    long[] down = {1, 0};
    ring.neighborAllToAllv(blocks(type, down), blocks(type, new long[] {0, 1}));
    assertRefused(
        ErrorClass.NOT_SAME,
        () -> ring.neighborAllToAllv(blocks(type, down), blocks(type, down)),
        "neighborAllToAllv(int, counts #1)");
  }

  @MpiTest(ranks = 4)
  void countsThatOnlyAddUpAlikeDisagree(Comm world) {
    long[] counts = world.rank() == 0 ? new long[] {1, 1, 2, 1} : new long[] {1, 1, 1, 2};
    Datatype<byte[]> type = onBytes(INT);
    // Rank 0 has the size of rank 3's block wrong, and would take a part of it for rank 2's.
    assertRefused(
        ErrorClass.NOT_SAME,
        () -> world.allGatherv(room(type, counts[world.rank()]), blocks(type, counts)),
        "disagree");
  }

  @Test
  void aCountOfZeroOnTheReceiverFailsTheJobAtItsEnd() {
    assertRefused(
        ErrorClass.NOT_SAME,
        () -> Mpi.run(2, world -> world.broadcast(Buf.of(new int[1 - world.rank()]), 0)),
        "rank 0 called broadcast(int, root 0) and sent 4 bytes, and this rank called broadcast(int, root 0)");
  }

  @Test
  void soDoesAReductionOfObjectsToTwoRoots() {
    assertRefused(
        ErrorClass.NOT_SAME,
        () ->
            Mpi.run(
                2,
                world -> world.reduceObjects("a", String.class, String::concat, 1 - world.rank())),
        "reduceObjects(root 0)",
        "reduceObjects(root 1)");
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
