package dev.cohort.mpi;

import static dev.cohort.mpi.Spans.assertRefused;
import static dev.cohort.mpi.Spans.overlap;
import static dev.cohort.mpi.Spans.packed;
import static dev.cohort.mpi.Spans.transfer;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.mpi.data.Span;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BufTest {
  @Test
  void everyNioViewHasTheValuesOfItsArray() {
    checkView(
        Buf.of(new char[] {1, 2}),
        b -> Buf.of(b.putChar(2, (char) 2).putChar(0, (char) 1).asCharBuffer()));
    checkView(Buf.of(new short[] {-3}), b -> Buf.of(b.putShort(0, (short) -3).asShortBuffer()));
    checkView(Buf.of(new int[] {-4}), b -> Buf.of(b.putInt(0, -4).asIntBuffer()));
    checkView(Buf.of(new long[] {5}), b -> Buf.of(b.putLong(0, 5).asLongBuffer()));
    checkView(Buf.of(new float[] {6}), b -> Buf.of(b.putFloat(0, 6).asFloatBuffer()));
    checkView(Buf.of(new double[] {7}), b -> Buf.of(b.putDouble(0, 7).asDoubleBuffer()));
    checkView(
        Buf.of(new double[] {8}), b -> Buf.of(b.putDouble(0, 8)).at(0, Datatype.DOUBLE.inBytes()));
    checkView(Buf.of(new byte[] {9, 1}), b -> Buf.of(b.put(0, new byte[] {9, 1})));
  }

  private static void checkView(Buf<?> array, Function<ByteBuffer, Buf<?>> fillAndView) {
    int size = (int) array.packedSize();
    for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
      for (ByteBuffer whole : List.of(ByteBuffer.allocate(20), ByteBuffer.allocateDirect(20))) {
        ByteBuffer bytes = whole.slice(3, size).order(order);
        Buf<?> view = fillAndView.apply(bytes);
        assertThat(packed(view)).isEqualTo(packed(array));
        ByteBuffer filled = ByteBuffer.allocate(size).put(0, bytes, 0, size);
        bytes.put(0, new byte[size]);
        transfer(array, view);
        assertThat(bytes).isEqualTo(filled);
      }
    }
  }

  @Test
  void anNioBufferRunsFromPositionToLimit() {
    double[] values = {0, 1, 2, 3, 4, 5};
    DoubleBuffer heap = DoubleBuffer.wrap(values).slice(1, 5);
    DoubleBuffer direct = ByteBuffer.allocateDirect(40).asDoubleBuffer().put(values, 1, 5);
    for (DoubleBuffer buffer : List.of(heap, heap.asReadOnlyBuffer(), direct)) {
      buffer.position(1).limit(4);
      assertThat(packed(Buf.of(buffer))).isEqualTo(packed(Buf.of(values).slice(2, 3)));
      assertThat(buffer.position()).isEqualTo(1);
    }
    assertThat(packed(Buf.of(CharBuffer.wrap("text", 1, 3))))
        .isEqualTo(packed(Buf.of(new char[] {'e', 'x'})));
  }

  @Test
  void booleansTravelInAnyShape() {
    boolean[] flags = new boolean[3000];
    for (int i = 0; i < flags.length; i++) flags[i] = i % 3 == 0;
    for (int n : new int[] {1, 5, 1500}) {
      boolean[] evens = new boolean[n];
      boolean[] spread = new boolean[2 * n];
      Datatype<boolean[]> alternate = Datatype.BOOLEAN.vector(n, 1, 2);
      transfer(Buf.of(flags).at(0, alternate), Buf.of(evens));
      transfer(Buf.of(evens), Buf.of(spread).at(1, alternate));
      for (int i = 0; i < 2 * n; i++) assertThat(spread[i]).isEqualTo(i % 6 == 1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anotherThreadCanFillAConfinedSegment(boolean blocking) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment segment = arena.allocateFrom(JAVA_INT, 1, 2, 3, 4, 5);
      Buf<int[]> odds = Buf.of(segment, Datatype.INT).at(0, Datatype.INT.vector(3, 1, 2));
      Span span = Spans.open(odds, true, blocking);
      assertThat(span.staged()).isEqualTo(!blocking);
      CompletableFuture.runAsync(() -> span.unpackWord(0, 8, span.packWord(4, 8))).join();
      span.close(8);
      assertThat(segment.toArray(JAVA_INT)).containsExactly(3, 2, 5, 4, 5);
    }
  }

  @Test
  void onlyTheBytesThatArrivedAreWrittenBack() {
    IntBuffer bigEndian = ByteBuffer.allocate(12).asIntBuffer().put(0, new int[] {1, 2, 3});
    Buf<int[]> buf = Buf.of(bigEndian);
    Span span = new Span();
    span.openToOverwrite(buf.base, buf.offset, buf.count, buf.type, false);
    span.unpackWord(0, 4, 7);
    span.close(4);
    assertThat(bigEndian).isEqualTo(IntBuffer.wrap(new int[] {7, 2, 3}));
  }

  @Test
  void unusableMemoryIsRefused() {
    Buf<?> readOnly = Buf.of(IntBuffer.allocate(1).asReadOnlyBuffer());
    assertRefused(ErrorClass.BUFFER, () -> Spans.open(readOnly, true, true), "read-only");
    Arena arena = Arena.ofConfined();
    Buf<?> confined = Buf.of(arena.allocate(8));
    CompletableFuture.runAsync(
            () ->
                assertRefused(ErrorClass.BUFFER, () -> packed(confined), "pack", "another thread"))
        .join();
    Span pending = Spans.open(confined, true, false);
    arena.close();
    assertRefused(ErrorClass.BUFFER, () -> pending.close(8), "closed");
    assertRefused(ErrorClass.BUFFER, () -> Spans.open(confined, false, true), "closed");
  }

  @Test
  void aTypeThatRepeatsElementsCanSendButNotReceive() {
    Buf<int[]> ints = Buf.of(new int[9]);
    for (Buf<?> twice :
        List.of(
            ints.at(0, Datatype.INT.vector(2, 2, 1)),
            ints.at(0, Datatype.INT.indexedBlock(1, new long[] {1, 8, 1})),
            ints.at(0, 2, Datatype.INT.resized(0, 0)),
            ints.at(0, Datatype.INT.vector(2, 1, 4).hvector(2, 1, 16)),
            ints.at(0, 3, Datatype.INT.vector(2, 1, 4).resized(0, 8)),
            Blocks.of(ints, new long[] {2, 1, 1}, new long[] {0, 8, 1}).buf)) {
      assertThat(packed(twice)).hasSize((int) twice.packedSize());
      assertRefused(ErrorClass.BUFFER, () -> Spans.open(twice, true, true), "twice");
    }
  }

  @Test
  void badRangesNameTheCallAndTheValue() {
    Buf<int[]> buf = Buf.of(new int[10]).slice(2, 6);
    assertRefused(ErrorClass.BUFFER, () -> buf.slice(3, 4), "slice", "offset 3 and count 4");
    assertRefused(ErrorClass.BUFFER, () -> buf.slice(-1, 1), "slice", "-1");
    assertRefused(ErrorClass.BUFFER, () -> buf.slice(Long.MAX_VALUE, Long.MAX_VALUE), "slice");
    assertRefused(ErrorClass.COUNT, () -> buf.slice(0, -2), "slice", "-2");
    assertRefused(ErrorClass.COUNT, () -> buf.at(0, Long.MAX_VALUE, Datatype.INT), "at");
    assertRefused(ErrorClass.BUFFER, () -> buf.at(2, Datatype.INT.vector(3, 1, 2)), "offset 2");
    assertRefused(ErrorClass.BUFFER, () -> buf.at(1, Datatype.INT.vector(2, 1, -2)), "offset 1");
    assertRefused(ErrorClass.TYPE, () -> buf.at(0, Datatype.INT.hvector(2, 1, 6)), "whole elem");
    assertRefused(ErrorClass.BUFFER, () -> buf.pack(Buf.of(new byte[24]), 1), "pack", "24");
    assertThatThrownBy(() -> Spans.open(buf, false, true).packWord(20, 8))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void aSegmentHoldsAsManyInstancesAsFit() {
    MemorySegment segment = MemorySegment.ofArray(new byte[44]);
    assertThat(Buf.of(segment, Datatype.DOUBLE).count()).isEqualTo(5);
    assertThat(Buf.of(segment, Datatype.DOUBLE_INT).count()).isEqualTo(3);
    assertThat(Buf.of(segment, Datatype.DOUBLE.contiguous(6)).count()).isZero();
  }

  @Test
  void packedValuesUnpackInTurn() {
    Buf<byte[]> bytes = Buf.of(ByteBuffer.allocateDirect(20));
    long end = Buf.of(new double[] {1.5, 2.5}).pack(bytes, Buf.of(new int[] {2}).pack(bytes, 0));
    int[] count = new int[1];
    double[] values = new double[2];
    assertThat(Buf.of(values).unpack(bytes, Buf.of(count).unpack(bytes, 0))).isEqualTo(end);
    assertThat(end).isEqualTo(20);
    assertThat(count).containsExactly(2);
    assertThat(values).containsExactly(1.5, 2.5);
    assertRefused(ErrorClass.BUFFER, () -> bytes.slice(0, 8).pack(bytes, 4), "overlap");
  }

  @Test
  void overlapSeesThroughWrappers() {
    int[] array = new int[8];
    MemorySegment heap = MemorySegment.ofArray(array);
    Buf<int[]> front = Buf.of(array).slice(0, 4);
    assertThat(overlap(front, Buf.of(heap.asSlice(12)))).isTrue();
    assertThat(overlap(front, Buf.of(heap.asSlice(16)))).isFalse();
    assertThat(overlap(Buf.of(IntBuffer.wrap(array, 3, 2).asReadOnlyBuffer()), front)).isTrue();
    assertThat(overlap(Buf.of(IntBuffer.wrap(array, 4, 2).asReadOnlyBuffer()), front)).isFalse();
    assertThat(overlap(Buf.of(heap), Buf.of(new int[8]))).isFalse();
    ByteBuffer direct = ByteBuffer.allocateDirect(16);
    assertThat(overlap(Buf.of(direct.slice(7, 2)), Buf.of(direct.asLongBuffer().limit(1))))
        .isTrue();
    assertThat(overlap(Buf.of(direct.slice(8, 2)), Buf.of(direct.asLongBuffer().limit(1))))
        .isFalse();
    assertThat(overlap(Buf.of(direct), Buf.of(heap))).isFalse();
  }

  @Test
  void blocksLieEndToEndInRankOrder() {
    Buf<int[]> ints = Buf.of(new int[] {9, 0, 1, 2, 3, 4, 5}).slice(1, 6);
    assertBlocks(Blocks.of(ints, new long[] {1, 0, 2}), List.of(4L, 0L, 8L), 0, 1, 2);
    assertBlocks(
        Blocks.of(ints, new long[] {2, 0, 1}, new long[] {4, 99, 0}), List.of(8L, 0L, 4L), 4, 5, 0);
    Buf<int[]> strided = ints.at(1, Datatype.INT.vector(2, 1, 3));
    assertBlocks(
        Blocks.of(List.of(Buf.empty(), strided, ints.slice(2, 1))), List.of(0L, 8L, 4L), 1, 4, 2);
    assertBlocks(Blocks.of(ints, new long[2]), List.of(0L, 0L));

    assertRefused(
        ErrorClass.BUFFER, () -> Blocks.of(ints, new long[] {4, 3}), "block 1", "count 3");
    assertRefused(ErrorClass.COUNT, () -> Blocks.of(ints, new long[] {-1}), "block 0", "-1");
    assertRefused(ErrorClass.ARG, () -> Blocks.of(ints, new long[2], new long[1]), "2 counts");
    assertRefused(ErrorClass.BUFFER, () -> Blocks.of(List.of(ints, Buf.of(new int[1]))), "block 1");
  }

  @Test
  void blocksEndToEndAreAPlainRangeAndEqualCountsAreEqualLists() {
    Buf<int[]> ints = Buf.of(new int[9]);
    long[] counts = {2, 0, 3};
    Blocks<int[]> adjoining = Blocks.of(ints, counts, new long[] {1, 0, 3});
    assertThat(adjoining.buf.datatype()).isSameAs(Datatype.INT);
    assertThat(adjoining.packed)
        .isEqualTo(Blocks.of(ints, counts, new long[] {7, 0, 0}).packed)
        .isNotEqualTo(Blocks.of(ints, new long[] {3, 0, 2}).packed)
        .isNotEqualTo(Blocks.of(Buf.of(new float[9]), counts).packed);
  }

  @Test
  void emptyBlocksKeepTheirElementType() {
    Buf<int[]> ints = Buf.of(new int[3]);
    Buf<int[]> noType = ints.at(0, 2, Datatype.INT.contiguous(0));
    for (Blocks<int[]> blocks :
        List.of(
            Blocks.of(ints, new long[2]),
            Blocks.of(ints, new long[0]),
            Blocks.of(List.of(Buf.empty(), noType, ints.slice(1, 0))))) {
      assertThat(blocks.buf.packedSize()).isZero();
      assertThat(blocks.buf.datatype()).isEqualTo(Datatype.INT);
    }
    Buf<byte[]> bytes = Buf.of(new byte[8]);
    List<Buf<byte[]>> mixed =
        List.of(bytes.at(0, 0, Datatype.INT.inBytes()), bytes.at(0, 0, Datatype.LONG.inBytes()));
    assertThat(Blocks.of(mixed).buf.type.element()).isZero();
  }

  private static void assertBlocks(Blocks<int[]> blocks, List<Long> bytes, int... values) {
    assertThat(blocks.packed.bytes()).isEqualTo(bytes);
    assertThat(packed(blocks.buf)).isEqualTo(packed(Buf.of(values)));
  }

  @Test
  void copiesBetweenStridedArraysOfAnyLength() {
    int n = 5000;
    double[] from = new double[3 * n];
    double[] to = new double[2 * n];
    for (int i = 0; i < from.length; i++) from[i] = i;
    Span source = Spans.open(Buf.of(from).at(1, Datatype.DOUBLE.vector(n, 1, 3)), false, true);
    Span target = Spans.open(Buf.of(to).at(1, Datatype.DOUBLE.vector(n, 1, 2)), true, true);
    Span.copy(source, 0, target, 0, 8L * n);
    for (int i = 0; i < to.length; i++) assertThat(to[i]).isEqualTo(i % 2 * (i / 2 * 3 + 1));
  }

  @Test
  void positionsBeyondTwoGibibytesWork(@TempDir Path folder) throws IOException {
    long n = 400_000_000;
    try (Arena arena = Arena.ofShared();
        FileChannel sparse =
            FileChannel.open(folder.resolve("big"), CREATE_NEW, SPARSE, READ, WRITE)) {
      MemorySegment segment = sparse.map(FileChannel.MapMode.READ_WRITE, 0, 12 * n, arena);
      Buf<int[]> twoInThree = Buf.of(segment, Datatype.INT).at(1, Datatype.INT.vector(n, 2, 3));
      Span span = Spans.open(twoInThree, true, false);
      span.unpack(8 * n - 12, 12, MemorySegment.ofArray(new int[] {1, 2, 3}), 0);
      assertThat(segment.asSlice(12 * n - 16).toArray(JAVA_INT)).containsExactly(1, 0, 2, 3);
    }
  }
}
