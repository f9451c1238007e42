package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertSame;
import static dev.cohort.conformance.Fixtures.left;
import static dev.cohort.conformance.Fixtures.pattern;
import static dev.cohort.conformance.Fixtures.right;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What the accesses to a window do. */
class WindowAccessTest {
  private static final int ROOM = 60_000;

  record Best(double score, int owner) {}

  /** All ranks draw the same accesses, which one makes and all apply to a model. */
  @MpiTest(ranks = {1, 3})
  void randomAccessesAgreeWithASerialModel(Comm world) {
    var random = new Random(4);
    Exposed.eachKind(
        world,
        ROOM,
        exposed -> {
          long[][] model = new long[world.size()][ROOM];
          exposed.window.fence();
          for (int step = 0; step < 60; step++) {
            randomAccess(world, exposed, model, random);
          }
          assertSame(exposed.contents(), model[world.rank()]);
        });
  }

  private static void randomAccess(Comm world, Exposed exposed, long[][] model, Random random) {
    boolean mine = random.nextInt(world.size()) == world.rank();
    int rank = random.nextInt(world.size());
    int count = 1 + random.nextInt(1 << random.nextInt(15));
    int stride = 1 + random.nextInt(3);
    int first = random.nextInt(ROOM - count * stride);
    int action = random.nextInt(7);
    boolean request = random.nextBoolean();
    long[] values = pattern(random.nextInt(), count);
    var data = new Holder(values, 1 + random.nextInt(2));
    var result = new Holder(new long[count], 1 + random.nextInt(2));
    Op.Predefined op =
        List.of(Op.SUM, Op.REPLACE, Op.BITWISE_XOR, Op.REPLACE, Op.NO_OP).get(action % 5);
    long[] before = new long[count];
    for (int i = 0; i < count; i++) {
      long old = model[rank][first + i * stride];
      before[i] = old;
      model[rank][first + i * stride] =
          switch (action) {
            case 0 -> old + values[i];
            case 2 -> old ^ values[i];
            case 4, 6 -> old;
            default -> values[i];
          };
    }
    if (mine) {
      var calls = request ? exposed.window.async() : exposed.window;
      Datatype<long[]> there = Datatype.LONG.vector(count, 1, stride);
      long at = exposed.at(rank, first);
      Object started =
          switch (action) {
            case 0, 1 -> calls.accumulate(data.buf(), op, rank, at, 1, there);
            case 5 -> calls.put(data.buf(), rank, at, 1, there);
            case 6 -> calls.get(result.buf(), rank, at, 1, there);
            default -> calls.getAccumulate(data.buf(), result.buf(), op, rank, at, 1, there);
          };
      if (started instanceof Request toAwait) {
        toAwait.await();
      }
    }
    exposed.window.fence();
    if (mine && action != 0 && action != 1 && action != 5) {
      result.assertHolds(before);
    }
  }

  @MpiTest(
      ranks = 4,
      mode = {Mode.THREADS, Mode.PROCESSES})
  void everyTicketIsDrawnOnceWhateverKindOfAtomicAccessDrawsIt(Comm world) {
    int each = 60;
    Exposed.eachKind(
        world,
        400,
        exposed -> {
          long at = exposed.at(1, 0);
          long[] drawn = new long[each];
          long[] ones = new long[400];
          Arrays.fill(ones, 1);
          try (var _ = exposed.window.lockAll()) {
            Arrays.setAll(drawn, i -> draw(exposed.window, at, ones, i % 3));
          }
          long[] all = new long[each * world.size()];
          world.allGather(Buf.of(drawn), Buf.of(all));
          Arrays.sort(all);
          assertSame(all, LongStream.range(0, all.length).toArray());
        });
  }

  private static long draw(Window window, long at, long[] ones, int way) {
    if (way == 0) {
      return window.fetchAndOp(1L, Op.SUM, 1, at);
    }
    if (way == 1) {
      long[] before = new long[ones.length];
      window.getAccumulate(Buf.of(ones), Buf.of(before), Op.SUM, 1, at);
      window.flushLocal(1);
      return before[0];
    }
    for (long guess = 0, seen; ; guess = seen) {
      if ((seen = window.compareAndSwap(guess, guess + 1, 1, at)) == guess) {
        return seen;
      }
    }
  }

  @MpiTest(ranks = 2)
  void oneOriginsAccumulatesTakeEffectInOrderHoweverManyArePending(Comm world) {
    Exposed.eachKind(
        world,
        20_000,
        exposed -> {
          int to = right(world);
          long[] last = new long[1];
          exposed.window.fence(
              window -> {
                window.accumulate(Buf.of(pattern(1, 20_000)), Op.REPLACE, to, exposed.at(to, 0));
                for (int i = 0; i < 2100; i++) {
                  window.accumulate(Buf.of(new long[] {1}), Op.SUM, to, exposed.at(to, 0));
                }
                window.getAccumulate(null, Buf.of(last), Op.NO_OP, to, exposed.at(to, 0));
              });
          assertThat(last[0]).isEqualTo(pattern(1, 1)[0] + 2100);
        });
  }

  @MpiTest(ranks = 2)
  void threadsOfOneRankAccessAndFlushAtOnce(Comm world) {
    Exposed.eachKind(
        world,
        8,
        exposed -> {
          int to = right(world);
          Window window = exposed.window;
          try (var _ = window.lockShared(to)) {
            List<Thread> threads = new ArrayList<>();
            long[] seen = new long[4];
            for (int slot : new int[] {0, 1, 2, 3}) {
              threads.add(
                  Thread.startVirtualThread(
                      () -> {
                        for (int i = 0; i < 40; i++) {
                          long[] got = new long[1];
                          Buf<long[]> one = Buf.of(new long[] {1});
                          window.getAccumulate(one, Buf.of(got), Op.SUM, to, exposed.at(to, slot));
                          window.flush(to);
                          seen[slot] += got[0];
                        }
                      }));
            }
            threads.forEach(WindowAccessTest::join);
            assertThat(seen).containsOnly(39 * 40 / 2);
          }
        });
  }

  private static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @MpiTest(ranks = 3)
  void aRegisteredOperatorGetsTheTargetsValueFirst(Comm world) {
    Op<long[]> append = Op.ofLongs((old, digit) -> 10 * old + digit);
    Exposed.eachKind(
        world,
        1,
        exposed -> {
          exposed.window.register(append);
          int to = right(world);
          exposed.window.fence(
              window -> {
                for (long digit = 1; digit <= 3; digit++) {
                  window.accumulate(Buf.of(new long[] {digit}), append, to, exposed.at(to, 0));
                }
              });
          assertThat(exposed.contents()).containsExactly(123);
        });
  }

  @MpiTest(ranks = 3)
  void aWindowOverRecordsTakesRecordsAndPairs(Comm world) {
    Best[] table = {new Best(-1, -1), new Best(0, 0), null};
    Op<Best[]> add = Op.ofRecords(Best.class, (a, b) -> new Best(a.score + b.score, a.owner + 1));
    Window window = Window.create(world, Buf.of(table));
    window.register(add);
    Best[] mine = {new Best(world.rank() == 1 ? 9 : 2, world.rank())};
    window.fence(
        _ -> {
          window.accumulate(Buf.of(mine), Op.MAXLOC, 0, 0);
          window.accumulate(Buf.of(mine), add, 0, 1);
          window.put(Buf.of(mine), right(world), 2);
        });
    Best[] got = new Best[2];
    window.fence(_ -> window.get(Buf.of(got), 0, 0));
    assertThat(got).containsExactly(new Best(9, 1), new Best(13, 3));
    assertThat(table[2].owner).isEqualTo(left(world));
    window.free();
  }

  @MpiTest(ranks = 2)
  void bigEndianAndConfinedMemoryKeepTheirValues(Comm world) {
    ByteBuffer exposed = ByteBuffer.allocateDirect(16).putInt(4, 40);
    Window window = Window.create(world, Buf.of(exposed), Integer.BYTES);
    try (var arena = Arena.ofConfined();
        var _ = window.lock(right(world))) {
      MemorySegment before = arena.allocate(JAVA_INT);
      Buf<int[]> two = Buf.of(arena.allocateFrom(JAVA_INT, 2), Datatype.INT);
      window.getAccumulate(two, Buf.of(before, Datatype.INT), Op.SUM, right(world), 1);
      window.flush(right(world));
      assertThat(before.get(JAVA_INT, 0)).isEqualTo(40);
    }
    window.free();
    assertThat(exposed.getInt(4)).isEqualTo(42);
  }

  @MpiTest(ranks = 2)
  void scalarsOfEachTypeComeBackWithTheirSign(Comm world) {
    Window window = Window.allocate(world, 16, 4);
    int to = right(world);
    try (var _ = window.lock(to)) {
      assertThat(window.fetchAndOp(-5, Op.REPLACE, to, 0)).isZero();
      assertThat(window.compareAndSwap(4, 1, to, 0)).isEqualTo(-5);
      assertThat(window.compareAndSwap(-5, -7, to, 0)).isEqualTo(-5);
      assertThat(window.fetchAndOp(0, Op.NO_OP, to, 0)).isEqualTo(-7);
      assertThat(window.fetchAndOp(-1.5, Op.MIN, to, 2)).isZero();
      assertThat(window.fetchAndOp(0.25, Op.SUM, to, 2)).isEqualTo(-1.5);
      assertThat(window.fetchAndOp(3L, Op.SUM, Mpi.PROC_NULL, 0)).isZero();
      short[] before = {1};
      Buf<short[]> zero = Buf.of(new short[1]);
      window.async().compareAndSwap(zero, Buf.of(new short[] {-2}), Buf.of(before), to, 1).await();
      assertThat(before).containsExactly((short) 0);
    }
    world.barrier();
    assertThat(window.memory().get(JAVA_INT, 4)).isEqualTo(0xfffe);
    assertThat(window.memory().get(JAVA_DOUBLE, 8)).isEqualTo(-1.25);
    window.free();
  }

  @MpiTest(ranks = 2)
  void longAccumulatesOfEachPrimitiveAreExact(Comm world) {
    int count = 3001;
    double[] doubles = IntStream.range(0, count).mapToDouble(i -> i / 4.0).toArray();
    int[] ints = IntStream.range(0, count).map(i -> -i).toArray();
    Window window = Window.allocate(world, 16L * count, 4);
    for (int round = 0; round < 2; round++) {
      window.fence(
          _ -> {
            window.accumulate(Buf.of(doubles).slice(1, count - 1), Op.SUM, 0, 2);
            window.accumulate(Buf.of(ints), Op.MIN, 0, 2L * count + 1);
          });
    }
    for (int i = 0; world.rank() == 0 && i < count; i++) {
      assertThat(window.memory().getAtIndex(JAVA_DOUBLE, i)).isEqualTo(i);
      assertThat(window.memory().getAtIndex(JAVA_INT, 2L * count + 1 + i)).isEqualTo(-i);
    }
    window.free();
  }

  @MpiTest(ranks = 4)
  void theRanksOfASharedWindowLoadAndStoreInEachOthersParts(Comm world) {
    Comm host = Objects.requireNonNull(world.splitShared(0));
    Window window = Window.allocateShared(host, host.rank() + 1, Datatype.LONG);
    window.memory(right(host)).set(JAVA_LONG, 0, 100 + right(host));
    window.fence();
    long at = 0;
    for (int rank = 0; rank < host.size(); at += ++rank) {
      assertThat(window.sharedMemory().getAtIndex(JAVA_LONG, at)).isEqualTo(100 + rank);
      assertThat(window.bytes(rank)).isEqualTo(8L * (rank + 1));
      assertThat(window.displacementUnit(rank)).isEqualTo(8);
    }
    assertThat(window.sharedMemory().byteSize()).isEqualTo(8 * at);
    window.free();
  }
}
