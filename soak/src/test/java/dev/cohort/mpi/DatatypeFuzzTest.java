package dev.cohort.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class DatatypeFuzzTest {
  private static final int ROOM = 4096;

  record Particle(long id, double x) {}

  static Stream<byte[]> corpus() {
    long[] two = {1, 2};
    long[] sizes = {4, 6};
    Datatype<int[]> vector = Datatype.INT.vector(3, 2, -4).named("column");
    return Stream.of(
            Datatype.DOUBLE_INT,
            vector.hvector(2, 1, 64).resized(-8, 128).dup(),
            Datatype.SHORT.indexed(two, new long[] {5, 0}).hindexedBlock(1, new long[] {0, 32}),
            Datatype.BYTE.indexedBlock(2, sizes).hindexed(two, new long[] {0, 40}),
            Datatype.LONG.subarray(sizes, two, two, Datatype.Order.values()[0]),
            Datatype.FLOAT.darray(
                1,
                sizes,
                List.of(Distribution.BLOCK, Distribution.cyclic(2)),
                new int[] {1, 2},
                Datatype.Order.values()[1]),
            Datatype.struct(
                two,
                new long[] {32, 100},
                List.of(vector, Datatype.of(Particle.class).contiguous(2))))
        .map(type -> type.inBytes().encode());
  }

  @MethodSource("corpus")
  @FuzzTest
  void bytesAreRefusedOrGiveATypeThatWorks(byte[] input) {
    Datatype<byte[]> type;
    try {
      type = decode(input);
    } catch (MpiException refused) {
      assertThat(refused.errorClass()).isSameAs(ErrorClass.TYPE);
      return;
    }
    assertThat(decode(type.encode())).isEqualTo(type);
    long low = type.trueLowerBound();
    if (type.size() <= ROOM && low >= -ROOM && low + type.trueExtent() <= ROOM) {
      byte[] memory = new byte[2 * ROOM];
      Arrays.fill(memory, (int) low + ROOM, (int) (low + type.trueExtent()) + ROOM, (byte) 1);
      byte[] packed = new byte[(int) type.size()];
      Buf.of(memory).at(ROOM, type).pack(Buf.of(packed), 0);
      assertThat(packed).as("bytes from within the type's bounds").doesNotContain(0);
    }
  }

  private static Datatype<byte[]> decode(byte[] bytes) {
    return Datatype.decode(bytes, byte[].class, Particle.class);
  }
}
