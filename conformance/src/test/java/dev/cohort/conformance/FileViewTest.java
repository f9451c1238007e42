package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.mpi.DataRepresentation.EXTERNAL32;
import static dev.cohort.mpi.Datatype.BYTE;
import static dev.cohort.mpi.Datatype.DOUBLE;
import static dev.cohort.mpi.Datatype.INT;
import static dev.cohort.mpi.Datatype.LONG;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.DataRepresentation;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Datatype.Order;
import dev.cohort.mpi.Distribution;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiFile;
import dev.cohort.mpi.MpiFile.From;
import dev.cohort.mpi.MpiFile.Mode;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class FileViewTest extends FileFixture {
  private record Sample(long id, boolean valid, float value, char unit) {}

  /** Keeps longs in four bytes, and knows no other primitive. */
  private static final class Narrow implements DataRepresentation {
    @Override
    public String name() {
      return "narrow";
    }

    @Override
    public long size(Datatype<?> primitive) {
      return primitive.equals(LONG) ? 4 : 0;
    }

    @Override
    public void write(Datatype<?> primitive, MemorySegment memory, MemorySegment file) {
      for (long i = 0; i < file.byteSize() / 4; i++) {
        long value = memory.getAtIndex(JAVA_LONG_UNALIGNED, i);
        file.setAtIndex(JAVA_INT_UNALIGNED, i, Math.toIntExact(value));
      }
    }

    @Override
    public void read(Datatype<?> primitive, MemorySegment file, MemorySegment memory) {
      for (long i = 0; i < file.byteSize() / 4; i++) {
        memory.setAtIndex(JAVA_LONG_UNALIGNED, i, file.getAtIndex(JAVA_INT_UNALIGNED, i));
      }
    }
  }

  /** The standard's subarray example: 100 x 100 in Fortran order, with 25 columns on each rank. */
  @MpiTest(ranks = 4)
  void columnsOfTheStandardsMatrixAreReadBackAsCyclicRows(Comm world) throws IOException {
    long[] sizes = {100, 100};
    int me = world.rank();
    MpiFile file = scratch(world);
    long[] corner = {0, 25L * me};
    file.setView(0, INT, INT.subarray(sizes, new long[] {100, 25}, corner, Order.FORTRAN));
    file.writeAll(Buf.of(IntStream.range(2500 * me, 2500 * (me + 1)).toArray()));
    assertThat(ints(world)).isEqualTo(IntStream.range(0, 10_000).toArray());

    var cyclicRows = List.of(Distribution.CYCLIC, Distribution.NONE);
    file.setView(0, INT, INT.darray(me, sizes, cyclicRows, new int[] {4, 1}, Order.FORTRAN));
    int[] rows = new int[2500];
    assertThat(file.readAll(Buf.of(rows)).count()).isEqualTo(2500);
    assertThat(rows).isEqualTo(IntStream.range(0, 2500).map(i -> 4 * i + me).toArray());
    file.close();
  }

  @MpiTest(ranks = 1)
  void pointersCountElementsOfTheView(Comm world) {
    MpiFile file = scratch(world);
    file.setSize(100);
    // Ints at bytes 14 and 18, 34 and 38, and so on.
    Datatype<int[]> tile = INT.indexedBlock(2, new long[] {1}).resized(0, 20);
    file.seek(5, From.START);
    file.setView(10, INT, tile);
    assertThat(file.view()).isEqualTo(new MpiFile.View(10, INT, tile, DataRepresentation.NATIVE));
    assertThat(file.position()).isZero();
    assertThat(IntStream.range(0, 4).mapToLong(file::byteOffset))
        .containsExactly(14L, 18L, 34L, 38L);
    file.seek(0, From.END);
    assertThat(file.position()).as("the int at 98 is cut, and the next is at 114").isEqualTo(10);
    file.seek(-3, From.CURRENT);
    assertThat(file.read(Buf.of(new int[5])).bytes()).isEqualTo(10);
    assertThat(file.position()).isEqualTo(12);
    assertRefused(ErrorClass.ARG, () -> file.seek(-13, From.CURRENT), "seek", "-1");
    assertThat(file.position()).isEqualTo(12);
    file.close();
  }

  @MpiTest(ranks = 2)
  void aReadOnlyViewMayNameBytesTwice(Comm world) throws IOException {
    if (world.rank() == 0) Files.write(path, new byte[] {0, 1, 2, 3, 4, 5});
    MpiFile file =
        MpiFile.open(world, path, Map.of("collective_buffering", "true"), Mode.READ_ONLY);
    file.setView(0, BYTE, BYTE.contiguous(3).resized(0, 2));
    byte[] windows = new byte[10];
    assertThat(file.readAll(Buf.of(windows)).count()).isEqualTo(8);
    assertThat(windows).containsExactly(0, 1, 2, 2, 3, 4, 4, 5, 0, 0);
    file.close();
  }

  @MpiTest(ranks = 2)
  void external32IsBigEndian(Comm world) throws IOException {
    MpiFile file = scratch(world);
    Datatype<Sample[]> type = Datatype.of(Sample.class);
    file.setView(0, type, type, EXTERNAL32);
    assertThat(file.extent(type)).isEqualTo(15);
    assertThat(file.extent(Datatype.DOUBLE_INT)).as("as in the C libraries").isEqualTo(16);
    Sample[] all = {new Sample(1, true, 2.5f, 'm'), new Sample(-2, false, -0f, '\u20ac')};
    file.at(world.rank()).writeAll(Buf.of(all).slice(world.rank(), 1));
    ByteBuffer expected = ByteBuffer.allocate(30);
    for (Sample s : all) {
      expected.putLong(s.id).put((byte) (s.valid ? 1 : 0)).putFloat(s.value).putChar(s.unit);
    }
    assertThat(contents(world)).isEqualTo(expected.array());
    Sample[] found = new Sample[3];
    assertThat(file.read(Buf.of(found)).count()).isEqualTo(2);
    assertThat(found).containsExactly(all[0], all[1], null);
    file.close();
  }

  @MpiTest(ranks = 2)
  void aUsersRepresentationScalesTheViewAndMayFail(Comm world) throws IOException {
    MpiFile file = scratch(world);
    int me = world.rank();
    var alternate = LONG.subarray(new long[] {2}, new long[] {1}, new long[] {me}, Order.C);
    file.setView(0, LONG, alternate, new Narrow());
    assertThat(file.extent(LONG.vector(2, 1, 3))).isEqualTo(16);
    assertThat(file.extent(LONG.hvector(2, 1, 24))).isEqualTo(28);
    long[] ones = {1, 1};
    long[] places = {0, 8};
    var dealt = List.of(Distribution.BLOCK);
    Map<Datatype<?>, Integer> extents =
        Map.of(
            LONG.dup().contiguous(3), 12,
            LONG.indexed(ones, places), 36,
            LONG.indexedBlock(2, places), 40,
            LONG.hindexed(ones, places), 12,
            LONG.hindexedBlock(2, places), 16,
            Datatype.struct(ones, new long[] {0, 9}, List.of(LONG, LONG)), 13,
            LONG.darray(0, new long[] {6}, dealt, new int[] {2}, Order.C), 24,
            LONG.resized(0, 7), 7);
    extents.forEach(
        (type, bytes) -> assertThat(file.extent(type)).as("%s", type).isEqualTo((long) bytes));
    long[] mine = {me, -2 - me, 4 + me};
    assertThat(file.writeAll(Buf.of(mine)).count()).isEqualTo(3);
    assertThat(ints(world)).containsExactly(0, 1, -2, -3, 4, 5);
    long[] found = new long[4];
    assertThat(file.at(0).read(Buf.of(found)).count()).isEqualTo(3);
    assertThat(found).isEqualTo(Arrays.copyOf(mine, 4));

    Buf<long[]> hugeOnOne = Buf.of(new long[] {(long) me << 40});
    assertRefused(ErrorClass.CONVERSION, () -> file.writeAll(hugeOnOne), "narrow", "overflow");
    assertRefused(ErrorClass.CONVERSION, () -> file.extent(INT), "narrow", "INT");
    file.close();
  }

  @MpiTest(ranks = 2)
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "its files are not sparse by default")
  void aHugeViewOfASparseFileWorksPastFourGibibytes(Comm world) {
    MpiFile file = scratch(world);
    int me = world.rank();
    long far = 5L << 30;
    // Each rank has every other long, in a type of a million million runs.
    file.setView(8L * me, LONG, LONG.vector(1L << 40, 1, 2));
    long[] mine = Fixtures.pattern(me, 1000);
    long across = (1L << 32) / 16 - 500;
    file.at(across).writeAll(Buf.of(mine));
    file.at(far / 16).write(Buf.of(mine));
    world.barrier();
    assertThat(file.size()).isEqualTo(far + 16_000);
    assertThat(file.byteOffset(far / 16)).isEqualTo(far + 8L * me);

    // Two-phase I/O must skip the gibibyte between the two.
    file.setInfo(Map.of("collective_buffering", "true", "cb_buffer_size", "4096"));
    long[] places = {2 * across + 1 - me, far / 8 + 1 - me};
    file.setView(0, LONG, LONG.vector(1000, 1, 2).resized(0, 8).indexedBlock(1, places));
    long[] found = new long[2000];
    file.readAll(Buf.of(found));
    Fixtures.assertSame(Arrays.copyOf(found, 1000), Fixtures.pattern(1 - me, 1000));
    Fixtures.assertSame(Arrays.copyOfRange(found, 1000, 2000), Fixtures.pattern(1 - me, 1000));
    file.close();
  }

  @MpiTest(ranks = 2)
  void aBadViewOnOneRankFailsOnAllAndLeavesTheOld(Comm world) {
    MpiFile file = scratch(world);
    file.setView(4, INT, INT);
    boolean bad = world.rank() == 1;
    Map<Datatype<?>, String> faults =
        Map.of(
            INT.indexedBlock(1, new long[] {2, 0}),
            "backwards",
            INT.vector(2, 2, 1),
            "twice",
            INT.indexedBlock(1, new long[] {-1}),
            "negative",
            INT.resized(0, 0),
            "extent",
            DOUBLE,
            "not whole elements of INT");
    faults.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .forEach(
            fault ->
                assertRefused(
                    ErrorClass.TYPE,
                    () -> file.setView(0, INT, bad ? fault.getKey() : INT),
                    "setView: " + path,
                    fault.getValue()));
    assertRefused(ErrorClass.ARG, () -> file.setView(bad ? -1 : 0, INT, INT), "displacement -1");
    assertRefused(ErrorClass.NOT_SAME, () -> file.setView(0, bad ? LONG : INT, BYTE.contiguous(8)));
    var representation = bad ? EXTERNAL32 : DataRepresentation.NATIVE;
    assertRefused(ErrorClass.NOT_SAME, () -> file.setView(0, INT, INT, representation));
    assertThat(file.byteOffset(1)).isEqualTo(8);
    assertRefused(ErrorClass.TYPE, () -> file.write(Buf.of(new float[1])), "whole elements of INT");
    assertRefused(ErrorClass.TYPE, () -> file.write(Buf.of(new byte[3])), "whole elements of INT");
    assertRefused(ErrorClass.COUNT, () -> file.at(Long.MAX_VALUE).write(of(1)), "2^60");
    assertThat(file.position()).isZero();
    assertThat(file.size()).isZero();
    file.close();
  }
}
