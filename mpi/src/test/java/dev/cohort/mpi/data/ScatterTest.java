package dev.cohort.mpi.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScatterTest {
  /** The column reaches both ends of the array, so fetching ahead may not pass it. */
  @ParameterizedTest
  @ValueSource(ints = {1000, 1024, -1024, 3072})
  void aColumnIsStoredWhereItsStrideSaysAndNowhereElse(int skip) {
    int rows = 21;
    int[] packed = IntStream.rangeClosed(1, rows).toArray();
    int[] expected = new int[(rows - 1) * Math.abs(skip) + 1];
    int first = skip < 0 ? expected.length - 1 : 0;
    for (int row = 0; row < rows; row++) {
      expected[first + row * skip] = packed[row];
    }
    int[] matrix = new int[expected.length];
    long size = Integer.BYTES;
    Memory.moveRuns(
        matrix, first * size, size, rows, skip * size, MemorySegment.ofArray(packed), 0, false);
    assertThat(matrix).isEqualTo(expected);
  }
}
