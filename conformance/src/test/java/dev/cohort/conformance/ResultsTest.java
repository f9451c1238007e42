package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Gathered;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.opentest4j.FileInfo;

class ResultsTest {
  record Point(int id, double x) {}

  /** Every third block is empty, and every fourth is long. */
  private static int[] block(int seed) {
    int length = seed % 3 == 0 ? 0 : seed % 4 == 2 ? 9000 : seed;
    return IntStream.range(0, length).map(i -> 100_000 * seed + i).toArray();
  }

  private static int[] joined(int ranks, IntFunction<int[]> block) {
    return IntStream.range(0, ranks).flatMap(r -> Arrays.stream(block.apply(r))).toArray();
  }

  private static Blocks<int[]> blocks(int ranks, IntFunction<int[]> block) {
    long[] counts = IntStream.range(0, ranks).mapToLong(r -> block.apply(r).length).toArray();
    return Blocks.of(Buf.of(joined(ranks, block)), counts);
  }

  private static void assertBlocks(Gathered<int[]> all, int ranks, IntFunction<int[]> block) {
    assertThat(all.size()).isEqualTo(ranks);
    assertThat(all.data()).isEqualTo(joined(ranks, block));
    for (int r = 0; r < ranks; r++) {
      assertThat(all.count(r)).isEqualTo(block.apply(r).length);
      assertThat(all.offset(r)).isEqualTo(joined(r, block).length);
    }
  }

  private static <T> List<T> list(int ranks, IntFunction<T> element) {
    return IntStream.range(0, ranks).mapToObj(element).toList();
  }

  private static String word(int rank) {
    return ("<" + rank + ">").repeat(rank == 2 ? 20_000 : 1);
  }

  private static String words(int ranks) {
    return IntStream.range(0, ranks).mapToObj(ResultsTest::word).collect(joining());
  }

  /** Checks the calls without a root. Partners are the ranks that this one gets data from. */
  private static void checkUnrooted(Comm comm, int partners) {
    int rank = comm.rank();
    assertThat(comm.allGather(rank)).isEqualTo(IntStream.range(0, partners).toArray());
    assertThat(comm.allReduce(rank + 1L, Op.SUM)).isEqualTo(partners * (partners + 1L) / 2);
    assertBlocks(comm.allGatherv(Buf.of(block(rank))), partners, ResultsTest::block);
    Blocks<int[]> send = blocks(partners, to -> block(2 * rank + to));
    assertBlocks(comm.allToAllv(send, int[].class), partners, from -> block(2 * from + rank));
    assertThat(comm.allGatherObjects(word(rank), String.class))
        .isEqualTo(list(partners, ResultsTest::word));
    assertThat(comm.allToAllObjects(list(partners, to -> new Point(rank, to)), Point.class))
        .isEqualTo(list(partners, from -> new Point(from, rank)));
    assertThat(comm.allReduceObjects(word(rank), String.class, String::concat))
        .isEqualTo(words(partners));
  }

  private static void checkRooted(Comm comm, int partners, int root) {
    int rank = comm.rank();
    boolean atRoot = root == (comm.isInter() ? Mpi.ROOT : rank);
    boolean leaf = root >= 0;
    int senders = atRoot ? partners : 0;
    assertThat(comm.gather(rank + 0.5, root))
        .isEqualTo(IntStream.range(0, senders).mapToDouble(r -> r + 0.5).toArray());
    assertThat(comm.reduce(1, Op.SUM, root)).isEqualTo(atRoot ? partners : 1);
    Gathered<int[]> all = comm.gatherv(Buf.of(block(rank)), root);
    assertBlocks(all, senders, ResultsTest::block);
    assertThat(comm.scatterv(atRoot ? all.blocks() : null, root, int[].class))
        .isEqualTo(block(leaf ? rank : 0));
    List<String> words = comm.gatherObjects(word(rank), String.class, root);
    assertThat(words).isEqualTo(list(senders, ResultsTest::word));
    assertThat(comm.<String>scatterObjects(words, String.class, root))
        .isEqualTo(leaf ? word(rank) : null);
    assertThat(comm.broadcastObject(atRoot ? "root" : "own", String.class, root))
        .isEqualTo(atRoot || leaf ? "root" : "own");
    assertThat(comm.reduceObjects(word(rank), String.class, String::concat, root))
        .isEqualTo(atRoot ? words(partners) : word(rank));
  }

  @MpiTest(ranks = 2)
  void typedDataInASegmentsBytesIsGatheredAsBytes(Comm world) {
    var segment = Arena.ofAuto().allocate(8).fill((byte) world.rank());
    byte[] all =
        world.allGatherv(Buf.of(segment).at(0, Datatype.INT.inBytes().contiguous(2))).data();
    assertThat(all).hasSize(16).startsWith(0).endsWith(1);
  }

  @MpiTest(ranks = 1)
  void aSegmentIsGatheredInTheArrayTypeOfANamedOrDecodedDatatype(Comm world) {
    var segment = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_INT, 5, 6);
    byte[] bytes = segment.toArray(ValueLayout.JAVA_BYTE);
    Datatype<byte[]> named = Datatype.INT.inBytes().named("word");
    assertThat(world.allGatherv(Buf.of(segment, named)).data()).isEqualTo(bytes);
    Datatype<byte[]> decoded = Datatype.decode(Datatype.INT.encode(), byte[].class);
    assertThat(world.allGatherv(Buf.of(segment, decoded)).data()).isEqualTo(bytes);
    byte[] struct = Datatype.struct(new long[] {2}, new long[1], List.of(Datatype.INT)).encode();
    Datatype<int[]> pair = Datatype.decode(struct, int[].class);
    assertThat(world.allGatherv(Buf.of(segment, pair)).data()).containsExactly(5, 6);
    assertThat(world.allGatherv(Buf.over(bytes, 0, 2, Datatype.INT)).data()).containsExactly(5, 6);
    Datatype<byte[]> located = Datatype.valueIndex(Datatype.INT, Datatype.INT);
    assertThat(world.allGatherv(Buf.of(segment, located)).data()).isEqualTo(bytes);
  }

  @MpiTest(ranks = {1, 2, 3, 4, 5, 6, 7, 8, 9})
  void resultsMatchSerialOnes(Comm world) {
    int rank = world.rank();
    checkUnrooted(world, world.size());
    for (int root : new int[] {0, world.size() / 2, world.size() - 1}) {
      checkRooted(world, world.size(), root);
    }
    assertThat(world.scan(rank + 1, Op.SUM)).isEqualTo((rank + 1) * (rank + 2) / 2);
    assertThat(world.exclusiveScan(3L, Op.SUM)).isEqualTo(3L * rank);
    assertThat(world.exclusiveScan(2.0, Op.PRODUCT)).isEqualTo(1 << rank);
    assertThat(world.exclusiveScan(7, Op.MIN)).isEqualTo(rank == 0 ? Integer.MAX_VALUE : 7);
    assertThat(world.scanObjects(word(rank), String.class, String::concat))
        .isEqualTo(words(rank + 1));
  }

  @MpiTest(ranks = 3, mode = Mode.PROCESSES)
  void resultsCrossProcesses(Comm world) {
    resultsMatchSerialOnes(world);
  }

  @MpiTest(ranks = {2, 5, 8})
  void resultsComeFromTheOtherGroup(Comm world) {
    int border = (world.size() + 1) / 3;
    boolean low = world.rank() < border;
    Comm group = requireNonNull(world.split(low ? 0 : 1, 0));
    Comm inter = group.createIntercomm(0, world, low ? border : 0, 0);
    int remote = inter.remoteSize();
    checkUnrooted(inter, remote);
    int own = inter.rank() == inter.size() - 1 ? Mpi.ROOT : Mpi.PROC_NULL;
    checkRooted(inter, remote, low ? own : remote - 1);
    checkRooted(inter, remote, low ? remote - 1 : own);
    assertRefused(ErrorClass.COMM, () -> inter.scanObjects("", String.class, String::concat));
    assertRefused(ErrorClass.COMM, () -> inter.scan(1, Op.SUM));
  }

  @MpiTest(ranks = 3)
  void everyKindOfBufferArrivesAsAnArray(Comm world) {
    int rank = world.rank();
    double[] grid = {rank, -1, rank + 0.5, -1};
    Datatype<double[]> column = Datatype.DOUBLE.vector(2, 1, 2);
    for (Buf<double[]> buf :
        List.of(Buf.of(grid).at(0, column), Buf.of(MemorySegment.ofArray(grid), column))) {
      assertThat(world.allGatherv(buf).data()).containsExactly(0, 0.5, 1, 1.5, 2, 2.5);
    }
    Point[] points = list(rank, i -> new Point(rank, i)).toArray(Point[]::new);
    assertThat(world.allGatherv(Buf.of(points)).data())
        .containsExactly(new Point(1, 0), new Point(2, 0), new Point(2, 1));
    assertThat(world.allGatherv(Buf.of(new boolean[0])).data()).isEmpty();

    Datatype<byte[]> struct =
        Datatype.struct(new long[] {1}, new long[] {16}, List.of(Datatype.DOUBLE));
    byte[] packed = world.allGatherv(Buf.of(MemorySegment.ofArray(grid)).at(0, struct)).data();
    double[] unpacked = new double[3];
    Buf.of(unpacked).unpack(Buf.of(packed), 0);
    assertThat(unpacked).containsExactly(0.5, 1.5, 2.5);

    assertRefused(ErrorClass.BUFFER, () -> world.allGatherv(Buf.<int[]>empty()), "empty array");
    assertRefused(ErrorClass.TYPE, () -> world.scatterv(null, 0, String[].class), "String[]");
  }

  @MpiTest(ranks = {3, 6})
  void aFailureReachesTheRanksThatDependOnIt(Comm world) {
    int rank = world.rank();
    Object mine = rank == 1 ? new Object() : "fine";
    assertRefused(ErrorClass.TYPE, () -> world.allGatherObjects(mine, Object.class), "rank 1");
    assertRefused(
        ErrorClass.TYPE, () -> world.allReduceObjects(mine, Object.class, (a, b) -> a), "rank 1");
    assertFailsIf(rank <= 1, () -> world.gatherObjects(mine, Object.class, 0));
    assertFailsIf(rank >= 1, () -> world.scanObjects(mine, Object.class, (a, b) -> a));
    List<Object> objects = list(world.size(), to -> to == 2 ? mine : "fine");
    assertFailsIf(rank == 1 || rank == 2, () -> world.scatterObjects(objects, Object.class, 1));
    assertFailsIf(rank == 1 || rank == 2, () -> world.allToAllObjects(objects, Object.class));
    assertRefused(
        ErrorClass.COUNT, () -> world.scatterObjects(List.of(""), String.class, 0), "1 objects");
    BinaryOperator<Integer> divide = (a, b) -> a / b;
    assertRefused(ErrorClass.OP, () -> world.allReduceObjects(0, Integer.class, divide), "by zero");
    var foreign = new FileInfo("a", new byte[1]);
    assertRefused(
        ErrorClass.TYPE,
        () -> world.allReduceObjects(foreign, Object.class, (a, b) -> a),
        "FileInfo");
    checkUnrooted(world, world.size());
  }

  private static void assertFailsIf(boolean fails, Runnable call) {
    if (fails) {
      assertRefused(ErrorClass.TYPE, call::run, "rank 1");
    } else {
      call.run();
    }
  }

  @MpiTest(ranks = 4)
  void aReductionWorksOnCopiesAndOutlastsAnInterrupt(Comm world) {
    List<Integer> mine = new ArrayList<>(List.of(world.rank()));
    Thread.currentThread().interrupt();
    List<Integer> all =
        world.allReduceObjects(
            mine,
            List.class,
            (a, b) -> {
              a.addAll(b);
              return a;
            });
    assertThat(Thread.interrupted()).isTrue();
    assertThat(all).containsExactly(0, 1, 2, 3);
    assertThat(mine).containsExactly(world.rank());
  }
}
