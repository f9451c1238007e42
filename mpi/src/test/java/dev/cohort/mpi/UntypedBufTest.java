package dev.cohort.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class UntypedBufTest {
  private final int[] numbers = {0, 1, 2, 3, 4};

  @Test
  void offsetsCountAnArraysElementsAndASegmentsBytes() {
    assertThat(ints(Buf.over(numbers, 3, 2, Datatype.INT))).containsExactly(3, 4);
    assertThat(ints(Buf.over(numbers, 1, 1, Datatype.INT.vector(2, 1, 3)))).containsExactly(1, 4);
    assertThat(ints(Buf.over(MemorySegment.ofArray(numbers), 8, 1, Datatype.INT)))
        .containsExactly(2);
  }

  @Test
  void whatDoesNotFitIsRefused() {
    assertThatThrownBy(() -> Buf.over(numbers, 4, 2, Datatype.INT)).hasMessageContaining("outside");
    assertThatThrownBy(() -> Buf.over(numbers, -1, 1, Datatype.INT))
        .hasMessageContaining("outside");
    assertThatThrownBy(() -> Buf.over(numbers, 0, -1, Datatype.INT))
        .hasMessageContaining("negative");
    assertThatThrownBy(() -> Buf.over(numbers, 0, 1, Datatype.FLOAT)).hasMessageContaining("int[]");
    assertThatThrownBy(() -> Buf.over("text", 0, 1, Datatype.CHAR)).hasMessageContaining("String");
  }

  private static int[] ints(Buf<int[]> data) {
    int[] values = new int[(int) data.packedSize() / Integer.BYTES];
    Buf<byte[]> packed = Buf.of(new byte[(int) data.packedSize()]);
    data.pack(packed, 0);
    Buf.of(values).unpack(packed, 0);
    return values;
  }
}
