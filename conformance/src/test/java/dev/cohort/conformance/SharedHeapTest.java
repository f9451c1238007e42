package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.assertSame;
import static dev.cohort.conformance.Fixtures.left;
import static dev.cohort.conformance.Fixtures.pattern;
import static dev.cohort.conformance.Fixtures.right;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.SharedHeap;
import dev.cohort.mpi.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;

class SharedHeapTest {
  private static MemorySegment holding(Comm comm, long[] values) {
    return comm.heap().allocate(8L * values.length).copyFrom(MemorySegment.ofArray(values));
  }

  private static Buf<long[]> longs(MemorySegment segment) {
    return Buf.of(segment, Datatype.LONG);
  }

  @MpiTest(ranks = 1)
  void blocksOfAnySizeAreZerosApartAndDeadOnceFreed(Comm world) {
    SharedHeap heap = world.heap();
    List<MemorySegment> blocks = new ArrayList<>();
    for (long bytes : new long[] {0, 1, 63, 4096, 8192, 8193, 1_000_003}) {
      blocks.addAll(List.of(heap.allocate(bytes), heap.allocateForHost(bytes)));
    }
    for (MemorySegment block : blocks) {
      assertThat(block.address() % 64).isZero();
      assertThat(block.mismatch(MemorySegment.ofArray(new byte[(int) block.byteSize()])))
          .isEqualTo(-1);
      block.fill((byte) 1);
    }
    for (MemorySegment block : blocks) {
      heap.free(block);
      assertThatIllegalStateException().isThrownBy(() -> block.fill((byte) 0));
      assertRefused(ErrorClass.BASE, () -> heap.free(block), "freed");
      assertRefused(ErrorClass.BUFFER, () -> world.send(Buf.of(block), 0, 0), "freed");
    }
  }

  @MpiTest(ranks = 1)
  void badCallsAreNamed(Comm world) {
    SharedHeap heap = world.heap();
    MemorySegment block = heap.allocate(100_000);
    assertRefused(ErrorClass.SIZE, () -> heap.allocate(-1), "-1");
    assertRefused(ErrorClass.NO_MEM, () -> heap.allocate(1L << 50), "" + (1L << 50), "room for");
    assertRefused(ErrorClass.NO_MEM, () -> heap.allocate(Long.MAX_VALUE));
    assertRefused(ErrorClass.BASE, () -> heap.free(block.asSlice(8)), "start");
    assertRefused(ErrorClass.BASE, () -> heap.free(Arena.ofAuto().allocate(8)), "not from");
    assertRefused(ErrorClass.RMA_SHARED, () -> heap.handle(block), "private");
    assertRefused(ErrorClass.BASE, () -> heap.attach(-12345), "-12345");
    heap.free(block);
  }

  @MpiTest(ranks = 2)
  void aBlockCannotBeFreedUnderAnOperation(Comm world) {
    SharedHeap heap = world.heap();
    for (int count : new int[] {2, Fixtures.LONG}) {
      MemorySegment out = holding(world, pattern(world.rank(), count));
      MemorySegment in = heap.allocate(8L * count);
      Request receive = world.async().receive(Buf.of(in.asByteBuffer()), left(world), 0);
      assertRefused(ErrorClass.PENDING, () -> heap.free(in), "free");
      Request send = world.async().send(longs(out.asSlice(0)), right(world), 0);
      assertRefused(ErrorClass.PENDING, () -> heap.free(out));
      Request.awaitAll(send, receive);
      longs(in).pack(Buf.of(out), 0);
      assertSame(out.toArray(JAVA_LONG), pattern(left(world), count));
      Window window = Window.create(world, longs(in));
      assertRefused(ErrorClass.PENDING, () -> heap.free(in), "window");
      window.free();
      heap.free(in);
      heap.free(out);
    }
  }

  @MpiTest(
      ranks = 4,
      mode = {Mode.THREADS, Mode.PROCESSES})
  void aSharedBlockLastsUntilItsLastHolderFreesIt(Comm world) {
    Comm host = Objects.requireNonNull(world.splitShared(0));
    SharedHeap heap = world.heap();
    MemorySegment mine = heap.allocateForHost(100_000).fill((byte) world.rank());
    long[] handles = host.allGather(heap.handle(mine));
    int[] owners = host.allGather(world.rank());
    MemorySegment theirs = heap.attach(handles[right(host)]);
    host.barrier();
    mine.set(JAVA_BYTE, 0, (byte) 99);
    heap.free(mine);
    host.barrier();
    assertThat(theirs.get(JAVA_BYTE, 0)).isEqualTo((byte) 99);
    assertThat(theirs.get(JAVA_BYTE, 99_999)).isEqualTo((byte) owners[right(host)]);
    byte[] copy = new byte[100_000];
    host.sendReceive(Buf.of(theirs), left(host), 0, Buf.of(copy), right(host), 0);
    assertThat(copy[0]).isEqualTo((byte) 99);
    heap.free(theirs);
    host.barrier();
    assertRefused(ErrorClass.BASE, () -> heap.attach(handles[0]), "freed");
  }

  @MpiTest(ranks = 4)
  void onlyItsGroupAttachesABlock(Comm world) {
    SharedHeap heap = world.heap();
    if (!Placement.shareMemory(0, 1)) {
      assertRefused(ErrorClass.RMA_SHARED, () -> heap.allocate(8, world.group()), "no memory");
      return;
    }
    MemorySegment block = world.rank() == 0 ? heap.allocate(8, world.group().include(1)) : null;
    long handle = world.broadcast(block == null ? 0 : heap.handle(block), 0);
    if (world.rank() == 1) {
      heap.attach(handle).set(JAVA_LONG, 0, 42);
    } else if (world.rank() > 1) {
      assertRefused(ErrorClass.RMA_SHARED, () -> heap.attach(handle), "not shared with");
    }
    world.barrier();
    assertThat(block == null || block.get(JAVA_LONG, 0) == 42).isTrue();
  }

  @MpiTest(
      ranks = {1, 3},
      mode = {Mode.THREADS, Mode.PROCESSES})
  void messagesArriveWholeBetweenAnyKindsOfBuffer(Comm world) {
    var random = new Random(7);
    int room = 700_000;
    MemorySegment out = holding(world, pattern(world.rank(), room));
    long[] theirs = pattern(left(world), room);
    MemorySegment in = world.heap().allocate(8L * room);
    long[] array = new long[room];
    for (int round = 0; round < 60; round++) {
      int count = 1 + random.nextInt(1000 << random.nextInt(9));
      int from = random.nextInt(room - count);
      int to = 1 + random.nextInt(room - 2 * count - 3);
      int stride = random.nextInt(4) == 0 ? 2 : 1;
      boolean toArray = random.nextInt(4) == 0;
      MemorySegment target = (toArray ? MemorySegment.ofArray(array) : in).fill((byte) 0);
      Buf<long[]> into =
          (toArray ? Buf.of(array) : longs(in))
              .at(to, count + 1, Datatype.LONG.resized(0, 8L * stride));
      Buf<long[]> data = longs(out.asSlice(8L * from, 8L * count));
      assertThat(world.sendReceive(data, right(world), 0, into, left(world), 0).count())
          .isEqualTo(count);
      long[] expected = new long[count * stride + 2];
      for (int i = 0; i < count; i++) {
        expected[1 + i * stride] = theirs[from + i];
      }
      assertSame(target.asSlice(8L * (to - 1), 8L * expected.length).toArray(JAVA_LONG), expected);
    }
  }

  /** Had the sender copied the data anywhere, a later change of its block would not show. */
  @MpiTest(ranks = 2)
  void theReceiverReadsTheSendersOwnBlock(Comm world) {
    MemorySegment block = world.heap().allocate(16 << 10);
    Request send = world.rank() == 0 ? world.async().send(Buf.of(block), 1, 0) : null;
    world.barrier();
    block.fill((byte) (1 - world.rank()));
    world.barrier();
    if (send != null) {
      send.await();
    } else {
      world.receive(Buf.of(block), 0, 0);
      assertThat(block.toArray(JAVA_BYTE)).containsOnly(Placement.shareMemory(0, 1) ? 1 : 0);
    }
  }

  @MpiTest(ranks = 2)
  void aMessageThatIsTooLongFillsItsBufferAndNoMore(Comm world) {
    MemorySegment block = holding(world, pattern(world.rank(), 20_000));
    if (world.rank() == 0) {
      world.send(longs(block), 1, 0);
    } else {
      assertRefused(ErrorClass.TRUNCATE, () -> world.receive(longs(block).slice(0, 5000), 0, 0));
      long[] expected = pattern(1, 20_000);
      System.arraycopy(pattern(0, 5000), 0, expected, 0, 5000);
      assertSame(block.toArray(JAVA_LONG), expected);
    }
  }

  @MpiTest(ranks = {2, 5})
  void collectivesWorkOnBlocks(Comm world) {
    int count = 100_003;
    MemorySegment mine = holding(world, pattern(0, count));
    MemorySegment sums = world.heap().allocate(8L * count);
    long[] expected = Arrays.stream(pattern(0, count)).map(v -> v * world.size()).toArray();
    world.allReduce(longs(mine), longs(sums), Op.SUM);
    assertSame(sums.toArray(JAVA_LONG), expected);
    world.allReduce(longs(mine), Op.SUM);
    assertSame(mine.toArray(JAVA_LONG), expected);
    sums.fill((byte) world.rank());
    world.broadcast(Buf.of(sums), 0);
    assertSame(sums.toArray(JAVA_LONG), new long[count]);
    world.heap().free(mine);
    world.heap().free(sums);
  }
}
