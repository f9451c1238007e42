package dev.cohort.mpi;

import static dev.cohort.mpi.Datatype.BYTE;
import static dev.cohort.mpi.Datatype.DOUBLE;
import static dev.cohort.mpi.Datatype.FLOAT;
import static dev.cohort.mpi.Datatype.INT;
import static dev.cohort.mpi.Datatype.LONG;
import static dev.cohort.mpi.Datatype.SHORT;
import static dev.cohort.mpi.NaiveType.MIXED;
import static dev.cohort.mpi.NaiveType.forSeeds;
import static dev.cohort.mpi.Spans.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.Datatype.Order;
import dev.cohort.mpi.NaiveType.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Contents, names and equality. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DatatypeValueTest {
  enum Colour {
    RED,
    GREEN
  }

  record Point(double x, double y) {}

  record Twin(double x, double y) {}

  record Pixel(Point at, Colour colour) {}

  /** Returns types from every constructor. */
  static List<Datatype<?>> samples() {
    List<Datatype<?>> all = new ArrayList<>(Datatype.PREDEFINED);
    List<Distribution> ways =
        List.of(
            Distribution.cyclic(2), Distribution.NONE, Distribution.BLOCK, Distribution.block(4));
    Collections.addAll(
        all,
        Datatype.of(Pixel.class).vector(2, 1, 3).dup(),
        Datatype.valueIndex(FLOAT, LONG),
        INT.named("größe").contiguous(3).hvector(2, 3, -100).resized(-4, 8),
        SHORT.indexed(longs(1, 2), longs(5, 0)).hindexed(longs(2, 1), longs(0, 64)),
        LONG.indexedBlock(2, longs(4, 0)).hindexedBlock(1, longs(8, 800)),
        Datatype.struct(longs(1, 2), longs(32, 0), List.of(BYTE, Datatype.of(Point.class))),
        DOUBLE.subarray(longs(4, 5), longs(2, 3), longs(1, 0), Order.FORTRAN),
        FLOAT.darray(3, longs(7, 2, 5, 6), ways, new int[] {2, 1, 2, 2}, Order.C));
    return all;
  }

  /** Calls the constructors again, from the bottom up. */
  private static Datatype<?> rebuild(Datatype<?> type) {
    return switch (type.contents()) {
      case Contents.Predefined c -> c.constant();
      case Contents.OfRecord c -> Datatype.of(c.type());
      case Contents.ValueIndex c -> Datatype.valueIndex(rebuild(c.value()), rebuild(c.index()));
      case Contents.Dup c -> rebuild(c.old()).dup();
      case Contents.Contiguous c -> rebuild(c.old()).contiguous(c.count());
      case Contents.Vector c -> rebuild(c.old()).vector(c.count(), c.blockLength(), c.stride());
      case Contents.Hvector c ->
          rebuild(c.old()).hvector(c.count(), c.blockLength(), c.byteStride());
      case Contents.Indexed c -> rebuild(c.old()).indexed(c.blockLengths(), c.displacements());
      case Contents.Hindexed c ->
          rebuild(c.old()).hindexed(c.blockLengths(), c.byteDisplacements());
      case Contents.IndexedBlock c ->
          rebuild(c.old()).indexedBlock(c.blockLength(), c.displacements());
      case Contents.HindexedBlock c ->
          rebuild(c.old()).hindexedBlock(c.blockLength(), c.byteDisplacements());
      case Contents.Struct c ->
          Datatype.struct(
              c.blockLengths(),
              c.byteDisplacements(),
              c.types().stream().<Datatype<?>>map(DatatypeValueTest::rebuild).toList());
      case Contents.Subarray c ->
          rebuild(c.old()).subarray(c.sizes(), c.subsizes(), c.starts(), c.order());
      case Contents.Darray c ->
          rebuild(c.old()).darray(c.rank(), c.sizes(), c.distributions(), c.grid(), c.order());
      case Contents.Resized c -> rebuild(c.old()).resized(c.lowerBound(), c.extent());
    };
  }

  @Test
  void everyConstructorGivesBackItsArguments() {
    for (Datatype<?> type : samples()) {
      assertThat(rebuild(type))
          .isEqualTo(type)
          .hasToString(type.toString().replace("größe", "INT"));
    }
    assertThat(INT.vector(2, 3, -4).contents()).isEqualTo(new Contents.Vector(INT, 2, 3, -4));
    Datatype<?> type = INT.indexedBlock(1, longs(2, 0));
    ((Contents.IndexedBlock) type.contents()).displacements()[0] = 7;
    assertThat(((Contents.IndexedBlock) type.contents()).displacements()).containsExactly(2, 0);
  }

  @Test
  void rebuiltRandomTypesHaveTheNaiveTypeMap() {
    forSeeds(
        1500,
        random -> {
          NaiveType naive = NaiveType.random(random, random.nextInt(4), MIXED, 1);
          byte[] memory = new byte[(int) (naive.high() - naive.low())];
          random.nextBytes(memory);
          int[] offsets = naive.offsets(-naive.low());
          byte[] expected = new byte[offsets.length];
          for (int i = 0; i < offsets.length; i++) expected[i] = memory[offsets[i]];
          Datatype<?> type = naive.datatype();
          for (var copy : List.of(rebuild(type), Datatype.decode(type.encode(), byte[].class))) {
            assertThat(Spans.packed(Buf.of(memory).at(-naive.low(), copy.inBytes())))
                .isEqualTo(expected);
            assertThat(copy).isEqualTo(flat(naive.entries(), naive)).hasToString(type.toString());
          }
        });
  }

  @Test
  void equalityIsThatOfTheNaiveTypeMap() {
    forSeeds(
        3000,
        random -> {
          NaiveType naive = NaiveType.random(random, random.nextInt(4), MIXED, 1);
          Datatype<?> type = naive.datatype();
          Datatype<?> same = flat(naive.entries(), naive);
          assertThat(type).isEqualTo(same).hasSameHashCodeAs(same);
          assertThat(type).isNotEqualTo(same.resized(type.lowerBound() + 1, type.extent()));
          assertThat(type).isNotEqualTo(same.resized(type.lowerBound(), type.extent() + 1));
          if (naive.entries().isEmpty()) return;
          List<Entry> entries = nearMiss(random, naive.entries());
          Datatype<?> other = flat(entries, naive);
          assertThat(type.equals(other)).as("%s", type).isEqualTo(entries.equals(naive.entries()));
          assertThat(type.hasSameSignature(other))
              .as("%s", type)
              .isEqualTo(sizes(entries).equals(sizes(naive.entries())));
        });
  }

  private static List<Entry> nearMiss(Random random, List<Entry> original) {
    List<Entry> entries = new ArrayList<>(original);
    int i = random.nextInt(entries.size());
    Entry old = entries.get(i);
    switch (random.nextInt(3)) {
      case 0 -> Collections.swap(entries, i, random.nextInt(entries.size()));
      case 1 -> entries.set(i, new Entry(old.at() + random.nextInt(-2, 3), old.size()));
      default -> {
        // The same bytes in the same order, as other primitives.
        entries.remove(i);
        for (int j = 0; j < old.size(); j++) entries.add(i + j, new Entry(old.at() + j, 1));
      }
    }
    return entries;
  }

  private static List<Integer> sizes(List<Entry> entries) {
    return entries.stream().map(Entry::size).toList();
  }

  /** Returns a struct with a member for each entry. */
  private static Datatype<?> flat(List<Entry> entries, NaiveType bounds) {
    List<Datatype<?>> types = new ArrayList<>();
    for (Entry entry : entries) types.add(MIXED.get(Integer.numberOfTrailingZeros(entry.size())));
    long[] ones = LongStream.generate(() -> 1).limit(entries.size()).toArray();
    return Datatype.struct(ones, entries.stream().mapToLong(Entry::at).toArray(), types)
        .resized(bounds.lowerBound(), bounds.extent());
  }

  @Test
  void hugeTypesCompareWithoutExpansion() {
    long n = 1_000_000_000_000L;
    Datatype<?> half = DOUBLE.vector(n, 1, 2);
    assertThat(half.hindexedBlock(1, longs(0, 16 * n))).isEqualTo(DOUBLE.vector(2 * n, 1, 2));
    assertThat(half.hindexedBlock(1, longs(0, 8, 16, 24)))
        .isNotEqualTo(half.hindexedBlock(1, longs(0, 8, 24, 16)));

    // int (float int)^n float is (int float)^(n + 1).
    Datatype<?> intFloat = Datatype.struct(longs(1, 1), longs(0, 4), List.of(INT, FLOAT));
    List<Datatype<?>> members = List.of(INT, Datatype.FLOAT_INT, FLOAT);
    Datatype<?> turned = Datatype.struct(longs(1, n, 1), longs(0, 4, 8 * n + 4), members);
    assertThat(turned).isEqualTo(intFloat.contiguous(n + 1));
    assertThat(turned.hasSameSignature(Datatype.FLOAT_INT.contiguous(n + 1))).isFalse();
  }

  /** Returns a type with 2^levels members, each level of which uses the one below it twice. */
  static Datatype<?> doubled(int levels) {
    Datatype<?> type = Datatype.SHORT_INT;
    for (int i = 0; i < levels; i++) {
      long width = type.extent();
      type = Datatype.struct(longs(1, 1, 1), longs(0, width, width + 4), List.of(type, BYTE, type));
    }
    return type;
  }

  @Test
  void sharedPartsAreVisitedOnce() {
    assertThat(doubled(50)).isEqualTo(doubled(50));
    assertThat(doubled(50).toString()).hasSizeLessThan(1000);
    assertThat(doubled(50).map.toString()).hasSizeLessThan(1000);
  }

  @Test
  void recordsAreEqualOnlyToTheirOwnClass() {
    Datatype<?> point = Datatype.of(Point.class);
    assertThat(point.vector(2, 1, 1)).isEqualTo(point.contiguous(2));
    for (Datatype<?> other : List.of(Datatype.of(Twin.class), DOUBLE.contiguous(2))) {
      assertThat(point).isNotEqualTo(other);
      assertThat(point.hasSameSignature(other)).isTrue();
    }
    assertThat(INT.hasSameSignature(FLOAT)).isFalse();
    Datatype<?> plain = Datatype.struct(longs(2, 1), longs(0, 16), List.of(DOUBLE, INT));
    assertThat(Datatype.of(Pixel.class).hasSameSignature(plain)).isTrue();
  }

  @Test
  void namesChangeNothingElse() {
    Datatype<int[]> plain = INT.vector(2, 1, 3);
    Datatype<int[]> column = plain.named("column");
    assertThat(List.of(INT.name(), plain.name(), column.name(), column.dup().name()))
        .containsExactly("INT", "", "column", "");
    assertThat(column).isEqualTo(plain).isEqualTo(column.dup());
    assertThat(column.contents()).isEqualTo(plain.contents());
    assertThat(column.contiguous(2)).hasToString("column.contiguous(2)");
  }

  @Test
  void typesAreFoundBySize() {
    assertThat(Datatype.integerOfSize(2)).isSameAs(SHORT);
    assertThat(Datatype.realOfSize(8)).isSameAs(DOUBLE);
    assertRefused(ErrorClass.ARG, () -> Datatype.realOfSize(16), "realOfSize", "16 bytes");
  }

  @Test
  void pairsAreFoundOrMade() {
    assertThat(Datatype.valueIndex(DOUBLE, INT)).isSameAs(Datatype.DOUBLE_INT);
    assertThat(Datatype.valueIndex(INT, INT))
        .isEqualTo(Datatype.INT_INT)
        .hasToString(Datatype.INT_INT.toString());
    assertThat(Datatype.valueIndex(FLOAT, LONG))
        .isEqualTo(Datatype.struct(longs(1, 1), longs(0, 8), List.of(FLOAT, LONG)));
    assertThat(Datatype.valueIndex(DOUBLE, SHORT).extent()).isEqualTo(16);
    assertRefused(ErrorClass.TYPE, () -> Datatype.valueIndex(INT, FLOAT), "valueIndex", "FLOAT");
    assertRefused(ErrorClass.TYPE, () -> Datatype.valueIndex(Datatype.INT_INT, INT), "INT_INT");
  }

  static long[] longs(long... values) {
    return values;
  }
}
