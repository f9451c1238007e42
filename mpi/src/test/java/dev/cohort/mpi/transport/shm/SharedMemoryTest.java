package dev.cohort.mpi.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Link;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedMemoryTest {
  private static final byte[] NOISE = new byte[300_000];

  static {
    new Random(1).nextBytes(NOISE);
  }

  @TempDir Path folder;
  private final Span noise = new Span();

  private record Frame(int kind, int a, long b, long c, int from, int bytes) {}

  /** A receiver, and the frames that it should get. */
  private final class End implements FrameHandler, AutoCloseable {
    final SharedMemory memory;
    final Queue<Frame> expected = new ArrayDeque<>();

    End(int rank, int ranks) {
      var members = IntStream.range(0, ranks).mapToObj(each -> new Address("job", each)).toList();
      memory = new SharedMemory(folder.resolve("memory"), members.get(rank), members);
      noise.wrap(MemorySegment.ofArray(NOISE), 0, NOISE.length);
    }

    boolean send(Link link, Random random, int bytes) {
      int kind = 1 + random.nextInt(127);
      int a = random.nextInt();
      long b = random.nextLong();
      int from = random.nextInt(1000);
      int taken = link.send(kind, a, b, ~b, noise, from, bytes);
      if (taken == Link.FULL) {
        return false;
      }
      if (random.nextBoolean()) {
        link.flush();
      } else {
        link.expectSend();
      }
      assertThat(taken == bytes || (taken > 0 && taken % Link.GRAIN == 0)).isTrue();
      return expected.add(new Frame(kind, a, b, ~b, from, taken));
    }

    boolean poll() {
      return memory.poll((_, _) -> this);
    }

    @Override
    public void onFrame(
        int kind, int a, long b, long c, MemorySegment payload, long at, int bytes) {
      Frame frame = expected.remove();
      assertThat(new Frame(kind, a, b, c, frame.from, bytes)).isEqualTo(frame);
      byte[] got = payload.asSlice(at, bytes).toArray(ValueLayout.JAVA_BYTE);
      assertThat(Arrays.mismatch(got, 0, bytes, NOISE, frame.from, frame.from + bytes))
          .isEqualTo(-1);
    }

    @Override
    public void close() {
      memory.close();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 32, 200})
  void framesOfAnySizeArriveWholeAndInOrder(int ranks) {
    var random = new Random(ranks);
    try (var sender = new End(0, ranks);
        var first = new End(1, ranks);
        var second = new End(2, ranks)) {
      End[] ends = {first, second};
      Link[] links = {
        sender.memory.connect(new Address("job", 1)), sender.memory.connect(new Address("job", 2))
      };
      for (int step = 0; step < 40_000; step++) {
        int to = random.nextInt(2);
        // Some waits are long enough for preparing all that a sender may.
        for (int polls = random.nextInt(1 << random.nextInt(10)); polls > 0; polls--) {
          sender.memory.prepare();
        }
        if (random.nextInt(10) < (step / 1000 % 2 == 0 ? 8 : 3)) {
          boolean sent = ends[to].send(links[to], random, random.nextInt(1 << random.nextInt(19)));
          assertThat(sent || !ends[to].expected.isEmpty()).as("an empty lane has room").isTrue();
        } else {
          boolean due = !ends[to].expected.isEmpty();
          assertThat(ends[to].poll()).isEqualTo(due);
        }
      }
    }
  }

  @Test
  void aRankThatHoldsAllBulkSpaceStopsNoOther() {
    var random = new Random(0);
    try (var sender = new End(0, 3);
        var stuck = new End(1, 3);
        var other = new End(2, 3)) {
      Link toStuck = sender.memory.connect(new Address("job", 1));
      while (stuck.send(toStuck, random, 90_000)) {}
      Link toOther = sender.memory.connect(new Address("job", 2));
      for (int i = 0; i < 100; i++) {
        assertThat(other.send(toOther, random, 90_000)).isTrue();
        assertThat(other.poll()).isTrue();
      }
    }
  }

  @Test
  void evenAFullyUsedFileFitsDockersSharedMemory() {
    for (int ranks = 1; ranks <= 128; ranks++) {
      assertThat(new Layout(ranks).fileBytes()).as("%d ranks", ranks).isLessThan(48L << 20);
    }
  }
}
