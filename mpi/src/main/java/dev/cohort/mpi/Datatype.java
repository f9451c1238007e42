package dev.cohort.mpi;

import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.TypeMap;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which elements of a buffer a call uses, and in what order: {@code MPI_Datatype}. A datatype is an
 * immutable value, with nothing to commit or free.
 *
 * <p>Strides and displacements count extents of the type they are applied to, unless their names
 * say bytes. Sizes and bounds are in bytes.
 *
 * @param <A> the type of array that holds such data
 */
public final class Datatype<A> {
  /** A {@code byte}: {@code MPI_BYTE}. */
  public static final Datatype<byte[]> BYTE = predefined(0, "BYTE", TypeMap.BYTE, byte.class);

  /** A {@code boolean}: {@code MPI_C_BOOL}. */
  public static final Datatype<boolean[]> BOOLEAN = primitive(1, "BOOLEAN", boolean.class);

  /** A {@code char}: {@code MPI_UINT16_T}. */
  public static final Datatype<char[]> CHAR = primitive(2, "CHAR", char.class);

  /** A {@code short}: {@code MPI_INT16_T}. */
  public static final Datatype<short[]> SHORT = primitive(3, "SHORT", short.class);

  /** An {@code int}: {@code MPI_INT32_T}. */
  public static final Datatype<int[]> INT = primitive(4, "INT", int.class);

  /** A {@code long}: {@code MPI_INT64_T}. */
  public static final Datatype<long[]> LONG = primitive(5, "LONG", long.class);

  /** A {@code float}: {@code MPI_FLOAT}. */
  public static final Datatype<float[]> FLOAT = primitive(6, "FLOAT", float.class);

  /** A {@code double}: {@code MPI_DOUBLE}. */
  public static final Datatype<double[]> DOUBLE = primitive(7, "DOUBLE", double.class);

  /** A short and an int as C lays them out, for {@link Op#MINLOC}: {@code MPI_SHORT_INT}. */
  public static final Datatype<byte[]> SHORT_INT =
      predefined(8, "SHORT_INT", TypeMaps.pair(SHORT.map, INT.map), byte.class);

  /** A long and an int as C lays them out, for {@link Op#MINLOC}: {@code MPI_LONG_INT}. */
  public static final Datatype<byte[]> LONG_INT =
      predefined(9, "LONG_INT", TypeMaps.pair(LONG.map, INT.map), byte.class);

  /** A float and an int as C lays them out, for {@link Op#MINLOC}: {@code MPI_FLOAT_INT}. */
  public static final Datatype<byte[]> FLOAT_INT =
      predefined(10, "FLOAT_INT", TypeMaps.pair(FLOAT.map, INT.map), byte.class);

  /** A double and an int as C lays them out, for {@link Op#MINLOC}: {@code MPI_DOUBLE_INT}. */
  public static final Datatype<byte[]> DOUBLE_INT =
      predefined(11, "DOUBLE_INT", TypeMaps.pair(DOUBLE.map, INT.map), byte.class);

  /** Two ints, for {@link Op#MINLOC}: {@code MPI_2INT}. */
  public static final Datatype<int[]> INT_INT =
      predefined(12, "INT_INT", INT.map.block(0, 2), int.class);

  /** Each is at the place that it was made with, which stands for it in an encoding. */
  static final List<Datatype<?>> PREDEFINED =
      List.of(
          BYTE,
          BOOLEAN,
          CHAR,
          SHORT,
          INT,
          LONG,
          FLOAT,
          DOUBLE,
          SHORT_INT,
          LONG_INT,
          FLOAT_INT,
          DOUBLE_INT,
          INT_INT);

  private static final ClassValue<Datatype<?>> RECORDS =
      new ClassValue<>() {
        @Override
        protected Datatype<?> computeValue(Class<?> type) {
          var construction = new Construction(Combiner.RECORD, List.of(type));
          return new Datatype<>(type.getSimpleName(), TypeMap.of(type), construction, type);
        }
      };

  /** How the elements of a multidimensional array follow each other. */
  public enum Order {
    /** The last index varies fastest: {@code MPI_ORDER_C}. */
    C,
    /** The first index varies fastest: {@code MPI_ORDER_FORTRAN}. */
    FORTRAN
  }

  final TypeMap map;
  final Construction construction;

  /** What {@code A} is an array of. */
  final Class<?> component;

  /** How deep the constructors are nested. */
  final int depth;

  private final String name;

  /** A byte of an encoded object. Users never see it. */
  static final Datatype<byte[]> OBJECT =
      new Datatype<>("OBJECT", TypeMap.OBJECT, BYTE.construction, byte.class);

  private Datatype(String name, TypeMap map, Construction construction, Class<?> component) {
    this.name = name;
    this.map = map;
    this.construction = construction;
    this.component = component;
    this.depth = construction.depth();
  }

  private static <A> Datatype<A> primitive(int place, String name, Class<?> type) {
    return predefined(place, name, TypeMap.of(type), type);
  }

  private static <A> Datatype<A> predefined(
      int place, String name, TypeMap map, Class<?> component) {
    return new Datatype<>(
        name, map, new Construction(Combiner.PREDEFINED, List.of(place)), component);
  }

  /** Returns {@link #OBJECT} for an array of so many objects. */
  static Datatype<byte[]> objects(int length) {
    return new Datatype<>("OBJECT", TypeMap.ofObjects(length), BYTE.construction, byte.class);
  }

  /** Returns the signed integer type of 1, 2, 4 or 8 bytes: {@code MPI_Type_match_size}. */
  public static Datatype<?> integerOfSize(long bytes) {
    return ofSize("integerOfSize", bytes, List.of(BYTE, SHORT, INT, LONG));
  }

  /** Returns the floating-point type of 4 or 8 bytes: {@code MPI_Type_match_size}. */
  public static Datatype<?> realOfSize(long bytes) {
    return ofSize("realOfSize", bytes, List.of(FLOAT, DOUBLE));
  }

  private static Datatype<?> ofSize(String call, long bytes, List<Datatype<?>> choices) {
    for (Datatype<?> type : choices) {
      if (type.size() == bytes) return type;
    }
    throw DataChecks.failure(
        ErrorClass.ARG, call, "none of " + choices + " has " + bytes + " bytes");
  }

  /**
   * Returns a number and an integer as C lays them out, for {@link Op#MINLOC}. It is the predefined
   * type if there is one: {@code MPI_Type_get_value_index}.
   */
  public static Datatype<byte[]> valueIndex(Datatype<?> value, Datatype<?> index) {
    List<Datatype<?>> integers = List.of(BYTE, CHAR, SHORT, INT, LONG);
    if (!integers.contains(index)
        || !(integers.contains(value) || value.equals(FLOAT) || value.equals(DOUBLE))) {
      throw DataChecks.failure(
          ErrorClass.TYPE,
          "valueIndex",
          value + " and " + index + " are not a number and an integer");
    }
    Datatype<byte[]> pair =
        derive(Combiner.VALUE_INDEX, () -> TypeMaps.pair(value.map, index.map), value, index);
    int place = PREDEFINED.indexOf(pair);
    return place < 0 ? pair : PREDEFINED.get(place).inBytes();
  }

  /**
   * Returns the datatype of a record whose components are primitives, enums and such records. They
   * lie end to end, with an enum as an int.
   */
  @SuppressWarnings("unchecked") // The cache maps R to the datatype of R.
  public static <R extends Record> Datatype<R[]> of(Class<R> record) {
    return (Datatype<R[]>) RECORDS.get(record);
  }

  /** Returns blocks of any types, to lay over bytes: {@code MPI_Type_create_struct}. */
  public static Datatype<byte[]> struct(
      long[] blockLengths, long[] byteDisplacements, List<? extends Datatype<?>> types) {
    return derive(
        Combiner.STRUCT,
        () -> {
          DataChecks.sameLength("types", types.size(), "block lengths", blockLengths.length);
          List<TypeMap> maps = types.stream().map(type -> type.map).toList();
          return TypeMaps.blocks(maps, blockLengths, byteDisplacements, 1);
        },
        blockLengths.clone(),
        byteDisplacements.clone(),
        List.copyOf(types));
  }

  /** Returns consecutive instances of this type: {@code MPI_Type_contiguous}. */
  public Datatype<A> contiguous(long count) {
    return derive(
        Combiner.CONTIGUOUS, () -> map.block(0, DataChecks.count("count", count)), this, count);
  }

  /** Returns evenly spaced blocks of this type: {@code MPI_Type_vector}. */
  public Datatype<A> vector(long count, long blockLength, long stride) {
    return strided(Combiner.VECTOR, count, blockLength, stride, extent());
  }

  /** Like {@link #vector}, with a stride in bytes: {@code MPI_Type_create_hvector}. */
  public Datatype<A> hvector(long count, long blockLength, long byteStride) {
    return strided(Combiner.HVECTOR, count, blockLength, byteStride, 1);
  }

  private Datatype<A> strided(Combiner call, long count, long blockLength, long stride, long unit) {
    return derive(
        call,
        () ->
            map.block(0, DataChecks.count("block length", blockLength))
                .repeat(DataChecks.count("count", count), Sizes.times(stride, unit)),
        this,
        count,
        blockLength,
        stride);
  }

  /** Returns blocks of this type at any places: {@code MPI_Type_indexed}. */
  public Datatype<A> indexed(long[] blockLengths, long[] displacements) {
    return placed(Combiner.INDEXED, blockLengths, displacements, extent());
  }

  /** Like {@link #indexed}, with displacements in bytes: {@code MPI_Type_create_hindexed}. */
  public Datatype<A> hindexed(long[] blockLengths, long[] byteDisplacements) {
    return placed(Combiner.HINDEXED, blockLengths, byteDisplacements, 1);
  }

  private Datatype<A> placed(Combiner call, long[] blockLengths, long[] displacements, long unit) {
    return derive(
        call,
        () -> TypeMaps.blocks(map, blockLengths, displacements, unit),
        this,
        blockLengths.clone(),
        displacements.clone());
  }

  /** Like {@link #indexed}, with blocks of one length: {@code MPI_Type_create_indexed_block}. */
  public Datatype<A> indexedBlock(long blockLength, long[] displacements) {
    return placed(Combiner.INDEXED_BLOCK, blockLength, displacements, extent());
  }

  /** Like {@link #hindexed}, with blocks of one length: {@code MPI_Type_create_hindexed_block}. */
  public Datatype<A> hindexedBlock(long blockLength, long[] byteDisplacements) {
    return placed(Combiner.HINDEXED_BLOCK, blockLength, byteDisplacements, 1);
  }

  private Datatype<A> placed(Combiner call, long blockLength, long[] displacements, long unit) {
    long[] blockLengths = new long[displacements.length];
    Arrays.fill(blockLengths, blockLength);
    return derive(
        call,
        () -> TypeMaps.blocks(map, blockLengths, displacements, unit),
        this,
        blockLength,
        displacements.clone());
  }

  /**
   * Returns a box within a multidimensional array of this type, with the extent of the whole array:
   * {@code MPI_Type_create_subarray}.
   */
  public Datatype<A> subarray(long[] sizes, long[] subsizes, long[] starts, Order order) {
    return derive(
        Combiner.SUBARRAY,
        () -> TypeMaps.subarray(map, sizes, subsizes, starts, order),
        this,
        sizes.clone(),
        subsizes.clone(),
        starts.clone(),
        order);
  }

  /**
   * Returns one rank's share of a multidimensional array of this type, with the extent of the whole
   * array: {@code MPI_Type_create_darray}.
   *
   * @param grid the number of ranks along each dimension; ranks fill the grid in C order
   */
  public Datatype<A> darray(
      int rank, long[] sizes, List<Distribution> distributions, int[] grid, Order order) {
    return derive(
        Combiner.DARRAY,
        () -> TypeMaps.darray(map, rank, sizes, distributions, grid, order),
        this,
        rank,
        sizes.clone(),
        List.copyOf(distributions),
        grid.clone(),
        order);
  }

  /** Returns this type with other bounds, in bytes: {@code MPI_Type_create_resized}. */
  public Datatype<A> resized(long lowerBound, long extent) {
    return derive(
        Combiner.RESIZED, () -> map.resized(lowerBound, extent), this, lowerBound, extent);
  }

  /** Returns an equal type with no name: {@code MPI_Type_dup}. */
  public Datatype<A> dup() {
    return derive(Combiner.DUP, () -> map, this);
  }

  /** Returns this type with a name, which error messages use: {@code MPI_Type_set_name}. */
  public Datatype<A> named(String name) {
    return new Datatype<>(Objects.requireNonNull(name, "name"), map, construction, component);
  }

  /** Returns this type for use in a byte array, a byte buffer or a segment's bytes. */
  @SuppressWarnings("unchecked") // Its array is a byte[].
  public Datatype<byte[]> inBytes() {
    return component == byte.class
        ? (Datatype<byte[]>) this
        : new Datatype<>(name, map, construction, byte.class);
  }

  /** Returns a type that users never see, whose data operators take for instances of this. */
  Datatype<A> arrangedAs(TypeMap whole) {
    return new Datatype<>(name, whole.withOperand(map), construction, component);
  }

  private static <A> Datatype<A> derive(Combiner call, Supplier<TypeMap> map, Object... arguments) {
    Class<?> component = call.hasOldType() ? ((Datatype<?>) arguments[0]).component : byte.class;
    try {
      return new Datatype<>("", map.get(), new Construction(call, List.of(arguments)), component);
    } catch (MpiException e) {
      throw DataChecks.in(call.method, e);
    }
  }

  /** Returns the number of bytes of data in one instance: {@code MPI_Type_size}. */
  public long size() {
    return map.size();
  }

  /** Returns where an instance begins: {@code MPI_Type_get_extent}. */
  public long lowerBound() {
    return map.lowerBound();
  }

  /** Returns the distance from one instance to the next: {@code MPI_Type_get_extent}. */
  public long extent() {
    return map.extent();
  }

  /** Returns where the lowest byte of data lies: {@code MPI_Type_get_true_extent}. */
  public long trueLowerBound() {
    return map.low(1);
  }

  /** Returns how many bytes the data spans: {@code MPI_Type_get_true_extent}. */
  public long trueExtent() {
    return map.high(1) - map.low(1);
  }

  /**
   * Returns the name that was given, or else that of a constant or a record, or else an empty
   * string: {@code MPI_Type_get_name}.
   */
  public String name() {
    return name;
  }

  /** Returns how this was made: {@code MPI_Type_get_envelope}, {@code MPI_Type_get_contents}. */
  public Contents contents() {
    return construction.contents();
  }

  /**
   * Returns bytes from which any rank can {@link #decode} an equal type, with the same contents and
   * names.
   *
   * @throws MpiException if they would be over 16 MiB, or constructors are nested over 256 deep
   */
  public byte[] encode() {
    return DatatypeEncoder.encode(this);
  }

  /**
   * Rebuilds a type that was {@linkplain #encode encoded}. It loads no class that the bytes name.
   *
   * @param arrayType the type of array that it must fit; all types fit {@code byte[]}
   * @param records the record classes that it may use, besides that of the array's elements
   * @throws MpiException if the bytes are malformed or past the limits of {@link #encode}, or use a
   *     record class that is not given or has other components here
   */
  @SuppressWarnings("unchecked") // The decoder checks it.
  public static <A> Datatype<A> decode(byte[] bytes, Class<A> arrayType, Class<?>... records) {
    Datatype<?> type = DatatypeDecoder.decode(bytes, arrayType, records);
    Class<?> component = arrayType.getComponentType();
    return type.component == component
        ? (Datatype<A>) type
        : new Datatype<>(type.name, type.map, type.construction, component);
  }

  /**
   * Returns whether two types have the same primitives in the same order, wherever they lie, so
   * that one can receive what the other sends. It is decided as {@link #equals} is.
   */
  public boolean hasSameSignature(Datatype<?> other) {
    return map.hasSignatureOf(other.map);
  }

  /**
   * Returns whether two types have the same primitives at the same displacements in the same order,
   * the same lower bound and extent, and consist of the same record class or of none. Names and
   * constructors do not matter.
   *
   * <p>Types are compared by a randomised fingerprint, and never expanded. Equal types always
   * compare equal; any two others do with a chance below 2^-60.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Datatype<?> type && (map == type.map || map.isEquivalentTo(type.map));
  }

  @Override
  public int hashCode() {
    return map.equivalenceHash();
  }

  /** Returns the name, or else the expression that made this type, with long lists cut short. */
  @Override
  public String toString() {
    return name.isEmpty() ? construction.toString() : name;
  }
}
