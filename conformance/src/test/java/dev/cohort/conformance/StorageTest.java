package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.left;
import static dev.cohort.conformance.Fixtures.right;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.PersistentRequest;
import dev.cohort.mpi.Request;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Every kind of memory, in every style of call. Packing is how the tests write and read them. */
class StorageTest {
  private static final int[] COUNTS = {1, 3, 900, 70_000};

  private record Cell(int value) {}

  private static List<IntFunction<Buf<?>>> ofInts(Arena confined) {
    return List.of(
        n -> Buf.of(new int[n + 3]).slice(2, n),
        n -> Buf.of(new int[3 * n]).at(1, n, Datatype.INT.resized(0, 12)),
        n -> Buf.of(new Cell[n]),
        n -> Buf.of(confined.allocate(4L * n, 4), Datatype.INT),
        n -> Buf.of(Arena.ofAuto().allocate(4L * n + 1).asSlice(1), Datatype.INT),
        n -> Buf.of(MemorySegment.ofArray(new byte[4 * n]), Datatype.INT),
        n -> Buf.of(IntBuffer.allocate(n + 1).position(1)),
        n -> Buf.of(ByteBuffer.allocate(4 * n).asIntBuffer()),
        n -> Buf.of(ByteBuffer.allocateDirect(4 * n).asIntBuffer()),
        n -> Buf.of(ByteBuffer.allocateDirect(4 * n).order(ByteOrder.nativeOrder()).asIntBuffer()));
  }

  private static Buf<?> filled(Buf<?> buf, byte[] packed) {
    buf.unpack(Buf.of(packed), 0);
    return buf;
  }

  private static byte[] packed(Buf<?> buf) {
    byte[] packed = new byte[(int) buf.packedSize()];
    buf.pack(Buf.of(packed), 0);
    return packed;
  }

  private static byte[] multiples(int factor, int count) {
    int[] values = new int[count];
    Arrays.setAll(values, i -> factor * (i + 1));
    return packed(Buf.of(values));
  }

  private static void assertHolds(Buf<?> buf, byte[] expected) {
    assertThat(Arrays.mismatch(packed(buf), expected))
        .as("first wrong byte of " + buf)
        .isEqualTo(-1);
  }

  @MpiTest(ranks = 2)
  void anyStorageReceivesFromAnyOther(Comm world) {
    try (Arena confined = Arena.ofConfined()) {
      for (int count : COUNTS) {
        byte[] mine = multiples(1 + world.rank(), count);
        for (IntFunction<Buf<?>> from : ofInts(confined)) {
          for (IntFunction<Buf<?>> to : ofInts(confined)) {
            Buf<?> out = filled(from.apply(count), mine);
            Buf<?> in = to.apply(count);
            Request send = world.async().send(out, right(world), 0);
            if (world.rank() == 0) {
              world.receive(in, left(world), 0);
            } else {
              world.async().receive(in, left(world), 0).await();
            }
            send.await();
            assertHolds(in, multiples(1 + left(world), count));
          }
        }
      }
    }
  }

  @MpiTest(ranks = 3)
  void anyStorageServesCollectivesInEveryStyle(Comm world) {
    try (Arena confined = Arena.ofConfined()) {
      List<IntFunction<Buf<?>>> kinds = ofInts(confined);
      for (int count : COUNTS) {
        for (int i = 0; i < kinds.size(); i++) {
          for (Style style : Style.values()) {
            Buf<?> data = kinds.get((i + world.rank()) % kinds.size()).apply(count);
            filled(data, multiples(1 + world.rank(), count));
            style.run(world, on -> on.scan(data, Op.SUM));
            style.run(world, on -> on.broadcast(data, 1));
            style.run(world, on -> on.allReduce(data, Op.SUM));
            assertHolds(data, multiples(9, count));
          }
        }
      }
    }
  }

  /** Each block is copied in several pieces, to this rank and to the other. */
  @MpiTest(ranks = 2)
  void blocksOfSomeMegabytesArriveWhole(Comm world) {
    int count = 700_001;
    int[] all = new int[2 * count];
    int first = world.rank() * count;
    world.allGather(Buf.of(IntStream.range(first, first + count).toArray()), Buf.of(all));
    assertThat(Arrays.mismatch(all, IntStream.range(0, all.length).toArray())).isEqualTo(-1);
  }

  @MpiTest(ranks = 2)
  void everyPrimitiveTravels(Comm world) {
    List<IntFunction<Buf<?>>> kinds =
        List.of(
            n -> Buf.of(new byte[n]),
            n -> Buf.of(new boolean[n]),
            n -> Buf.of(new char[n]),
            n -> Buf.of(new short[n]),
            n -> Buf.of(new int[n]),
            n -> Buf.of(new long[n]),
            n -> Buf.of(new float[n]),
            n -> Buf.of(new double[n]));
    for (int count : new int[] {1, 3, 7, 3000, 200_001}) {
      for (IntFunction<Buf<?>> kind : kinds) {
        Buf<?> in = kind.apply(count + 1).slice(1, count);
        byte[] bits = new byte[(int) in.packedSize()];
        var random = new Random(count);
        for (int i = 0; i < bits.length; i++) {
          bits[i] = (byte) random.nextInt(2);
        }
        Buf<?> out = filled(kind.apply(count + 2).slice(2, count), bits);
        for (int sender = 0; sender < 2; sender++) {
          if (world.rank() == sender) {
            world.send(out, right(world), 0);
          } else {
            world.receive(in, left(world), 0);
          }
        }
        assertHolds(in, bits);
      }
    }
  }

  @MpiTest(ranks = 1)
  void stagedBuffersAreReadAtEachStartAndKeepWhatNoMessageReaches(Comm world) {
    Cell[] out = new Cell[1];
    Cell[] in = {null, new Cell(-1)};
    List<PersistentRequest> both = new ArrayList<>();
    both.add(world.persistent().send(Buf.of(out), 0, 0));
    both.add(world.persistent().receive(Buf.of(in), 0, 0));
    for (int round = 0; round < 3; round++) {
      out[0] = new Cell(round);
      PersistentRequest.startAll(both);
      Request.awaitAll(both);
      assertThat(in).containsExactly(new Cell(round), new Cell(-1));
    }
  }
}
