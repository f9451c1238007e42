package dev.cohort.mpi;

import static dev.cohort.mpi.Spans.assertRefused;
import static dev.cohort.mpi.Spans.reduce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpTest {
  private static final Map<Op.Predefined, LongBinaryOperator> LOGICAL =
      Map.of(
          Op.LOGICAL_AND, (a, b) -> a != 0 && b != 0 ? 1 : 0,
          Op.LOGICAL_OR, (a, b) -> a != 0 || b != 0 ? 1 : 0,
          Op.LOGICAL_XOR, (a, b) -> (a != 0) != (b != 0) ? 1 : 0);
  private static final Map<Op.Predefined, LongBinaryOperator> INTEGRAL =
      Map.of(
          Op.SUM, (a, b) -> a + b,
          Op.PRODUCT, (a, b) -> a * b,
          Op.MIN, Math::min,
          Op.MAX, Math::max,
          Op.BITWISE_AND, (a, b) -> a & b,
          Op.BITWISE_OR, (a, b) -> a | b,
          Op.BITWISE_XOR, (a, b) -> a ^ b);

  /** A double is wide enough that rounding its sum or product again gives the float's. */
  private static final Map<Op.Predefined, DoubleBinaryOperator> FLOATING =
      Map.of(
          Op.SUM,
          (a, b) -> a + b,
          Op.PRODUCT,
          (a, b) -> a * b,
          Op.MIN,
          Math::min,
          Op.MAX,
          Math::max);

  private static final Map<Class<?>, Datatype<?>> TYPES =
      Map.of(
          byte.class, Datatype.BYTE,
          boolean.class, Datatype.BOOLEAN,
          char.class, Datatype.CHAR,
          short.class, Datatype.SHORT,
          int.class, Datatype.INT,
          long.class, Datatype.LONG,
          float.class, Datatype.FLOAT,
          double.class, Datatype.DOUBLE);

  private static final double[] SPECIAL = {Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, -1};

  private enum Form {
    ARRAY,
    SHIFTED,
    STRIDED,
    ADDRESS,
    UNALIGNED,
    SCRATCH
  }

  private enum Colour {
    RED
  }

  private record Best(double value, int rank) {}

  private record Vector(double x, double y, double z) {}

  private record Tagged(int value, Colour colour) {}

  private record Affine(long scale, long shift) {
    Affine then(Affine next) {
      return new Affine(scale * next.scale, shift * next.scale + next.shift);
    }
  }

  @ParameterizedTest
  @ValueSource(
      classes = {byte.class, char.class, short.class, int.class, long.class, boolean.class})
  void integersAndBooleansCombineAsInJava(Class<?> type) {
    for (var table : type == boolean.class ? List.of(LOGICAL) : List.of(LOGICAL, INTEGRAL)) {
      table.forEach(
          (op, oracle) -> {
            for (int n : new int[] {1, 7, 4504 / (int) TYPES.get(type).size()}) {
              Random random = new Random(n);
              long[] a = random.longs(n).map(x -> x % 3 == 0 ? 0 : narrow(type, x)).toArray();
              long[] b = random.longs(n).map(x -> x % 3 == 0 ? 0 : narrow(type, x)).toArray();
              long[] c = new long[n];
              Arrays.setAll(c, i -> narrow(type, oracle.applyAsLong(a[i], b[i])));
              checkEveryForm(op, array(type, a), array(type, b), array(type, c));
            }
          });
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {float.class, double.class})
  void floatingPointCombinesAsInJava(Class<?> type) {
    FLOATING.forEach(
        (op, oracle) -> {
          for (int n : new int[] {1, 7, 1500}) {
            double[] a = reals(type, n, 1);
            double[] b = reals(type, n, 2);
            double[] c = new double[n];
            Arrays.setAll(c, i -> oracle.applyAsDouble(a[i], b[i]));
            checkEveryForm(op, array(type, a), array(type, b), array(type, c));
          }
        });
  }

  private static void checkEveryForm(Op.Predefined op, Object a, Object b, Object expected) {
    Datatype<?> type = TYPES.get(a.getClass().getComponentType());
    Reducer reducer = op.reducer(type.map);
    int n = Array.getLength(a);
    Object zeros = Array.newInstance(a.getClass().getComponentType(), n);
    for (Form leftForm : Form.values()) {
      for (Form rightForm : Form.values()) {
        for (int target = -2; target < Form.values().length; target++) {
          try (Arena arena = Arena.ofConfined()) {
            Span left = hold(leftForm, a, type, arena);
            Span right = hold(rightForm, b, type, arena);
            Span into =
                target == -2
                    ? left
                    : target == -1 ? right : hold(Form.values()[target], zeros, type, arena);
            reducer.combine(left, 0, right, 0, into, 0, n * type.size());
            Object actual = Array.newInstance(a.getClass().getComponentType(), n);
            Span.copy(
                into, 0, Spans.open(new Buf<>(actual, 0, n, type), true, true), 0, into.bytes());
            assertThat(actual)
                .as("%s %s %s %d", op, leftForm, rightForm, target)
                .isEqualTo(expected);
          }
        }
      }
    }
  }

  /** Returns a span with a copy of an array's values. */
  private static Span hold(Form form, Object values, Datatype<?> type, Arena arena) {
    int n = Array.getLength(values);
    long bytes = n * type.size();
    Object array = Array.newInstance(values.getClass().getComponentType(), 2 * n + 3);
    MemorySegment memory = arena.allocate(bytes + 8, 8);
    Span span = new Span();
    switch (form) {
      case ARRAY -> span.open(array, 0, n, type.map, true, true);
      case SHIFTED -> span.open(array, 3 * type.size(), n, type.map, true, true);
      case STRIDED -> span.open(array, 0, 1, type.vector(n, 1, 2).map, true, true);
      case ADDRESS -> span = Spans.byAddress(memory, 8, bytes);
      case UNALIGNED -> span = Spans.byAddress(memory, 1, bytes);
      case SCRATCH -> span.scratch(bytes);
    }
    Span.copy(Spans.open(new Buf<>(values, 0, n, type), false, true), 0, span, 0, bytes);
    return span;
  }

  private static long narrow(Class<?> type, long x) {
    if (type == boolean.class) return x & 1;
    if (type == char.class) return (char) x;
    return type == byte.class
        ? (byte) x
        : type == short.class ? (short) x : type == int.class ? (int) x : x;
  }

  private static double[] reals(Class<?> type, int n, int seed) {
    Random random = new Random(seed);
    return random
        .doubles(n, -1e9, 1e9)
        .map(x -> random.nextBoolean() ? SPECIAL[random.nextInt(SPECIAL.length)] : x)
        .map(x -> type == float.class ? (float) x : x)
        .toArray();
  }

  private static Object array(Class<?> type, long[] values) {
    Object array = Array.newInstance(type, values.length);
    for (int i = 0; i < values.length; i++) {
      if (type == boolean.class) Array.setBoolean(array, i, values[i] != 0);
      else if (type == byte.class) Array.setByte(array, i, (byte) values[i]);
      else if (type == char.class) Array.setChar(array, i, (char) values[i]);
      else if (type == short.class) Array.setShort(array, i, (short) values[i]);
      else if (type == int.class) Array.setInt(array, i, (int) values[i]);
      else Array.setLong(array, i, values[i]);
    }
    return array;
  }

  private static Object array(Class<?> type, double[] values) {
    if (type == double.class) return values;
    float[] floats = new float[values.length];
    for (int i = 0; i < values.length; i++) floats[i] = (float) values[i];
    return floats;
  }

  @Test
  void locationsTakeTheLowestIndexOfTheBestValue() {
    int[] ints = {5, 1, -2, 1, 7, 3};
    reduce(Op.MINLOC, Buf.of(new int[] {4, 9, 0, 0, 7, 2}), Buf.of(ints));
    assertThat(ints).containsExactly(4, 9, -2, 1, 7, 2);

    double[] doubles = {5, 1, 0.0, 1, 3, 1};
    reduce(Op.MINLOC, Buf.of(new double[] {5, 4, -0.0, 2, Double.NaN, 2}), Buf.of(doubles));
    assertThat(doubles).isEqualTo(new double[] {5, 1, -0.0, 2, Double.NaN, 2});

    Best[] best = {new Best(1, 3), new Best(2, 3), new Best(Double.NaN, 3)};
    Best[] others = {new Best(4, 5), new Best(2, 0), new Best(9, 0)};
    reduce(Op.MAXLOC, Buf.of(others), Buf.of(best));
    assertThat(best).containsExactly(new Best(4, 5), new Best(2, 0), new Best(Double.NaN, 3));

    ByteBuffer in = ByteBuffer.allocate(8).putShort(0, (short) -3).putInt(4, 6);
    ByteBuffer inOut = ByteBuffer.allocate(8).putShort(0, (short) 2).putInt(4, 1);
    reduce(
        Op.MINLOC, Buf.of(in).at(0, Datatype.SHORT_INT), Buf.of(inOut).at(0, Datatype.SHORT_INT));
    assertThat(inOut).isEqualTo(in);
  }

  @Test
  void recordsOfOnePrimitiveAdd() {
    Vector[] sum = {new Vector(1, 2, 3)};
    reduce(Op.SUM, Buf.of(new Vector[] {new Vector(10, 20, 30)}), Buf.of(sum));
    assertThat(sum).containsExactly(new Vector(11, 22, 33));
  }

  @Test
  void operatorsRefuseOtherTypes() {
    assertMisfit(Op.BITWISE_OR, Datatype.DOUBLE, "BITWISE_OR", "double");
    assertMisfit(Op.LOGICAL_AND, Datatype.FLOAT, "LOGICAL_AND", "float");
    assertMisfit(Op.SUM, Datatype.BOOLEAN, "SUM", "boolean");
    assertMisfit(Op.SUM, Datatype.DOUBLE_INT, "SUM", "(double, int)");
    assertMisfit(Op.SUM, Datatype.of(Tagged.class), "SUM", "Tagged");
    assertMisfit(Op.MINLOC, Datatype.of(Vector.class), "MINLOC", "Vector");
    assertMisfit(Op.ofInts(Math::max), Datatype.FLOAT, "int", "float");
    assertMisfit(Op.ofRecords(Best.class, (a, b) -> a), Datatype.DOUBLE_INT, "Best");
    assertMisfit(Op.of(long[].class, (a, b, n) -> {}), Datatype.INT, "long[]", "int");
    assertRefused(ErrorClass.OP, () -> Op.of(String[].class, (a, b, n) -> {}), "String[]");
  }

  private static void assertMisfit(Op<?> op, Datatype<?> type, String... words) {
    assertRefused(ErrorClass.OP, () -> op.reducer(type.map), words);
  }

  @Test
  void lambdasGetTheirOperandsInOrder() {
    int[] ints = {1, -2};
    reduce(Op.ofInts((a, b) -> a - b), Buf.of(new int[] {-10, 20}), Buf.of(ints));
    assertThat(ints).containsExactly(-11, 22);
    long[] longs = {1};
    reduce(Op.ofLongs((a, b) -> a - b), Buf.of(new long[] {1L << 40}), Buf.of(longs));
    assertThat(longs).containsExactly((1L << 40) - 1);
    double[] doubles = {4};
    reduce(Op.ofDoubles((a, b) -> a / b), Buf.of(new double[] {1}), Buf.of(doubles));
    assertThat(doubles).containsExactly(0.25);

    Affine[] first =
        IntStream.range(0, 9000).mapToObj(i -> new Affine(2, i)).toArray(Affine[]::new);
    Affine[] then = IntStream.range(0, 9000).mapToObj(i -> new Affine(i, 1)).toArray(Affine[]::new);
    reduce(Op.ofRecords(Affine.class, Affine::then), Buf.of(first), Buf.of(then));
    for (int i = 0; i < 9000; i++)
      assertThat(then[i]).isEqualTo(new Affine(2L * i, (long) i * i + 1));
  }

  @ParameterizedTest
  @ValueSource(ints = {15, 16, 31, 32, 33, 256, 257, 513, 1501})
  void lambdasTakeVectorsOfAnyLength(int count) {
    var random = new Random(count);
    int[] ints = random.ints(count).toArray();
    int[] otherInts = random.ints(count).toArray();
    int[] differences = IntStream.range(0, count).map(i -> ints[i] - otherInts[i]).toArray();
    reduce(Op.ofInts((a, b) -> a - b), Buf.of(ints), Buf.of(otherInts));
    assertThat(otherInts).isEqualTo(differences);
    double[] doubles = random.doubles(count).toArray();
    double[] others = random.doubles(count).toArray();
    double[] quotients =
        IntStream.range(0, count).mapToDouble(i -> doubles[i] / others[i]).toArray();
    reduce(Op.ofDoubles((a, b) -> a / b), Buf.of(doubles), Buf.of(others));
    assertThat(others).isEqualTo(quotients);
  }

  @Test
  void onlyDeclaredOperatorsCommute() {
    Op<int[]> ordered = Op.ofInts(Math::max);
    assertThat(ordered.reducer(Datatype.INT.map).commutative()).isFalse();
    assertThat(ordered.commutative().reducer(Datatype.INT.map).commutative()).isTrue();
    assertThat(List.of(ordered, ordered.commutative(), Op.SUM))
        .extracting(Op::isCommutative)
        .containsExactly(false, true, true);
  }

  @Test
  void aFunctionSeesWholeInstances() {
    Op<int[]> product =
        Op.of(
            int[].class,
            (a, b, count) -> {
              for (int m = 0; m < 4 * count; m += 4) {
                for (int j = m; j < m + 2; j++) {
                  int top = a[m] * b[j] + a[m + 1] * b[j + 2];
                  b[j + 2] = a[m + 2] * b[j] + a[m + 3] * b[j + 2];
                  b[j] = top;
                }
              }
            });
    Datatype<int[]> matrix = Datatype.INT.contiguous(4);
    int[] result = {5, 6, 7, 8, 0, 1, 1, 0};
    int[] left = {1, 2, 3, 4, 1, 2, 3, 4};
    reduce(product, Buf.of(left).at(0, 2, matrix), Buf.of(result).at(0, 2, matrix));
    assertThat(result).containsExactly(19, 22, 43, 50, 2, 1, 4, 3);
    assertThat(product.reducer(matrix.map).unit()).isEqualTo(16);
    for (long[] counts : new long[][] {{1, 0, 1}, {0, 0}}) {
      Blocks<int[]> blocks = Blocks.of(Buf.of(left).at(0, 2, matrix), counts);
      assertThat(product.reducer(blocks.buf.type).unit()).isEqualTo(16);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, -2})
  void aFunctionSeesTheGapsOfItsType(int stride) {
    Op<int[]> ends =
        Op.of(
            int[].class,
            (a, b, count) -> {
              for (int i = 0; i < 3 * count; i += 3) {
                b[i] += a[i];
                b[i + 2] *= a[i + 2];
              }
            });
    Datatype<int[]> type = Datatype.INT.vector(2, 1, stride);
    int[] result = {1, 2, 3, 4, 5, 6};
    int origin = Math.max(0, -stride);
    Buf<int[]> tens = Buf.of(new int[] {10, 10, 10, 10, 10, 10});
    reduce(ends, tens.at(origin, 2, type), Buf.of(result).at(origin, 2, type));
    assertThat(result).containsExactly(11, 2, 30, 14, 5, 60);
  }

  @Test
  void whatAFunctionThrowsIsAnErrorOfTheOperator() {
    Op<int[]> divide = Op.ofInts((a, b) -> a / b);
    assertRefused(
        ErrorClass.OP, () -> reduce(divide, Buf.of(new int[1]), Buf.of(new int[1])), "by zero");
  }
}
