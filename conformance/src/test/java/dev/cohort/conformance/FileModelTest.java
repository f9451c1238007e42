package dev.cohort.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.DataRepresentation;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.FileAccess;
import dev.cohort.mpi.MpiFile;
import dev.cohort.mpi.Status;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Holds random views, buffers, modes and hints to a serial model that goes int by int. */
class FileModelTest extends FileFixture {
  /** A file type of ints, beside the list of its places. All counts are in ints. */
  private record Tile(Datatype<int[]> type, List<Long> places, long extent) {
    static final Tile INT = new Tile(Datatype.INT, List.of(0L), 1);

    /** Returns the copies of this at some ascending places, in room for more. */
    Tile at(Datatype<int[]> made, long[] copies, long room) {
      List<Long> all =
          LongStream.of(copies)
              .boxed()
              .flatMap(copy -> places.stream().map(place -> copy * extent + place))
              .toList();
      return new Tile(made.resized(0, 4 * room * extent), all, room * extent);
    }

    Tile spread(Random random) {
      long count = random.nextInt(1, 6);
      int length = random.nextInt(1, random.nextInt(4) == 0 ? 40 : 4);
      int stride = length + random.nextInt(3);
      long[] copies =
          LongStream.range(0, count * length).map(i -> i / length * stride + i % length).toArray();
      return at(type.vector(count, length, stride), copies, count * stride);
    }

    /** Deals copies out at random, and leaves some to no rank if there are to be holes. */
    Tile[] deal(Random random, int ranks) {
      int[] owners = random.ints(random.nextInt(1, 12), 0, ranks + random.nextInt(2)).toArray();
      Tile[] tiles = new Tile[ranks];
      for (int rank = 0; rank < ranks; rank++) {
        int me = rank;
        long[] mine =
            LongStream.range(0, owners.length).filter(i -> owners[(int) i] == me).toArray();
        tiles[rank] = at(type.indexedBlock(1, mine), mine, owners.length);
      }
      return tiles;
    }

    int offset(long element) {
      return (int)
          (4 * (element / places.size() * extent + places.get((int) (element % places.size()))));
    }
  }

  /** What all ranks do in one trial. Each rank works out the whole of it from the seed. */
  private static final class Trial {
    final Tile[] tiles;
    final int[] offsets;
    final int[][] values;
    final int displacement;
    final ByteOrder order;
    final Map<String, String> hints;
    byte[] file;

    Trial(Random random, int ranks, int least, int most, boolean external) {
      // Long accesses get runs of some length, which keeps their system calls few.
      int run = 1 + least / 2000;
      Tile cell =
          Tile.INT.at(Datatype.INT.contiguous(run), LongStream.range(0, run).toArray(), run);
      for (int depth = random.nextInt(3); depth > 0; depth--) {
        cell = random.nextInt(3) == 0 ? cell.deal(random, 1)[0] : cell.spread(random);
      }
      tiles = cell.deal(random, ranks);
      offsets = random.ints(ranks, 0, 20).toArray();
      values = new int[ranks][];
      Arrays.setAll(
          values,
          r -> random.ints(tiles[r].places.isEmpty() ? 0 : random.nextInt(least, most)).toArray());
      displacement = random.nextInt(10);
      order = external ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
      hints =
          Map.of(
              "collective_buffering",
                  List.of("true", "true", "automatic", "false").get(random.nextInt(4)),
              "cb_buffer_size", Integer.toString(random.nextInt(2 * most, 20 * most)),
              "cb_nodes", Integer.toString(random.nextInt(1, ranks + 1)));
      file = new byte[random.nextInt(20 * most)];
      random.nextBytes(file);
    }

    int offset(int rank, int element) {
      return displacement + tiles[rank].offset(offsets[rank] + element);
    }

    void write() {
      for (int rank = 0; rank < tiles.length; rank++) {
        int count = values[rank].length;
        int end = count == 0 ? 0 : offset(rank, count - 1) + 4;
        if (end > file.length) file = Arrays.copyOf(file, end);
        ByteBuffer bytes = ByteBuffer.wrap(file).order(order);
        for (int i = 0; i < count; i++) bytes.putInt(offset(rank, i), values[rank][i]);
      }
    }

    int[] read(int rank, int count) {
      ByteBuffer bytes = ByteBuffer.wrap(file).order(order);
      return IntStream.range(0, tiles[rank].places.isEmpty() ? 0 : count)
          .map(i -> offset(rank, i))
          .filter(offset -> offset + 4 <= file.length)
          .map(bytes::getInt)
          .toArray();
    }
  }

  @MpiTest(ranks = {1, 2, 3})
  void shortAccessesMatchTheModel(Comm world) throws IOException {
    check(world, 24, 0, 150);
  }

  @MpiTest(ranks = 2)
  void accessesOfSeveralBuffersMatchTheModel(Comm world) throws IOException {
    check(world, 4, 66_000, 70_000);
  }

  private void check(Comm world, int trials, int least, int most) throws IOException {
    int me = world.rank();
    for (int seed = 0; seed < trials; seed++) {
      var random = new Random(new Random(seed * 31L + world.size()).nextLong());
      var own = new Random(random.nextLong() + me);
      boolean external = seed % 4 >= 2;
      var trial = new Trial(random, world.size(), least, most, external);
      if (me == 0) Files.write(path, trial.file);
      MpiFile file = scratch(world);
      file.setInfo(trial.hints);
      var representation = external ? DataRepresentation.EXTERNAL32 : DataRepresentation.NATIVE;
      file.setView(trial.displacement, Datatype.INT, trial.tiles[me].type, representation);

      int[] mine = trial.values[me];
      boolean together = seed % 2 == 0;
      Status written = access(file, trial.offsets[me], mine, true, together, own);
      assertThat(written.bytes()).isEqualTo(4L * mine.length);
      trial.write();
      assertThat(Arrays.mismatch(contents(world), trial.file)).as("seed " + seed).isEqualTo(-1);

      int[] found = new int[mine.length + own.nextInt(most)];
      Status read = access(file, trial.offsets[me], found, false, random.nextBoolean(), own);
      int[] expected = trial.read(me, found.length);
      assertThat(read.bytes() / 4).as("seed " + seed).isEqualTo(expected.length);
      int whole = (int) Math.ceilDiv(read.bytes(), 4);
      assertThat(Arrays.mismatch(Arrays.copyOf(found, expected.length), expected)).isEqualTo(-1);
      assertThat(Arrays.stream(found, whole, found.length).anyMatch(value -> value != 0)).isFalse();
      file.close();
    }
  }

  /** Moves some values through a buffer of a random kind, at a random pointer, in a random mode. */
  private static Status access(
      MpiFile file, long offset, int[] values, boolean writes, boolean together, Random random) {
    int stride = random.nextInt(1, 3);
    int[] spread = new int[values.length * stride + 1];
    for (int i = 0; i < values.length; i++) spread[i * stride] = values[i];
    Status status;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment segment = arena.allocateFrom(ValueLayout.JAVA_INT, spread);
      boolean onHeap = random.nextBoolean();
      Buf<int[]> whole = onHeap ? Buf.of(spread) : Buf.of(segment, Datatype.INT);
      Buf<int[]> data = whole.at(0, Datatype.INT.vector(values.length, 1, stride));
      boolean explicit = random.nextBoolean();
      file.seek(explicit ? 7 : offset, MpiFile.From.START);
      FileAccess<Status> from = explicit ? file.at(offset) : file;
      status =
          switch (random.nextInt(3)) {
            case 0 -> call(from, writes, together).apply(data);
            case 1 -> call(from.async(), writes, together).apply(data).await();
            default -> {
              var _ = call(from.begin(), writes, together).apply(data);
              yield file.end();
            }
          };
      assertThat(file.position()).isEqualTo(explicit ? 7 : offset + values.length);
      int[] after = onHeap ? spread : segment.toArray(ValueLayout.JAVA_INT);
      Arrays.setAll(values, i -> after[i * stride]);
    }
    return status;
  }

  static <R extends @Nullable Object> Function<Buf<?>, R> call(
      FileAccess<R> access, boolean writes, boolean together) {
    if (writes) return together ? access::writeAll : access::write;
    return together ? access::readAll : access::read;
  }
}
