package dev.cohort.mpi;

import static dev.cohort.mpi.DatatypeEncoder.MAX_BYTES;
import static dev.cohort.mpi.DatatypeEncoder.MAX_DEPTH;
import static dev.cohort.mpi.DatatypeEncoder.VERSION;

import dev.cohort.mpi.Datatype.Order;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads what {@link DatatypeEncoder} wrote, and trusts none of it. It calls the public
 * constructors, which check their arguments and take time in proportion to them.
 */
final class DatatypeDecoder {
  private static final List<Combiner> COMBINERS = List.of(Combiner.values());
  private static final int SHOWN_LENGTH = 200;

  private final ByteBuffer in;

  /** Gives the classes among which to look for a record of some name. */
  private final Function<String, List<Class<?>>> records;

  private final List<Datatype<?>> types = new ArrayList<>();

  private DatatypeDecoder(byte[] bytes, Function<String, List<Class<?>>> records) {
    this.in = ByteBuffer.wrap(bytes);
    this.records = records;
  }

  static Datatype<?> decode(byte[] bytes, Class<?> arrayType, Class<?>[] otherRecords) {
    Class<?> component = DataChecks.component(ErrorClass.ARG, "decode", arrayType);
    List<Class<?>> records = new ArrayList<>(List.of(otherRecords));
    if (component.isRecord()) records.add(component);
    DatatypeDecoder decoder = new DatatypeDecoder(bytes, _ -> records);
    Datatype<?> type;
    try {
      type = decoder.whole();
    } catch (MpiException e) {
      String where = "decode, at byte " + decoder.in.position() + " of " + bytes.length;
      throw new MpiException(ErrorClass.TYPE, where + ": " + e.getMessage(), e.getCause());
    }
    if (component != byte.class && !type.map.isMadeOf(component)) {
      String data = "a datatype of " + type.map;
      throw DataChecks.failure(
          ErrorClass.TYPE, "decode", data + " does not fit a " + arrayType.getTypeName());
    }
    return type;
  }

  /** Decodes a datatype of any of a loader's records. */
  static Datatype<?> decode(byte[] bytes, ClassLoader loader) {
    return new DatatypeDecoder(bytes, name -> List.of(load(name, loader))).whole();
  }

  private static Class<?> load(String name, ClassLoader loader) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      throw bad("there is no class " + shown(name));
    }
  }

  private Datatype<?> whole() {
    if (in.remaining() > MAX_BYTES) throw bad("the limit is " + MAX_BYTES + " bytes");
    int version = next(1).get();
    if (version != VERSION) throw bad("the version is " + version + ", not " + VERSION);
    for (int left = count(1); left > 0; left--) {
      Datatype<?> type = construct();
      if (type.depth > MAX_DEPTH) throw bad("types are nested over " + MAX_DEPTH + " deep");
      String name = string();
      types.add(name.equals(type.name()) ? type : type.named(name));
    }
    if (types.isEmpty()) throw bad("there is no datatype");
    if (in.hasRemaining()) throw bad("more bytes follow the datatype");
    return types.getLast();
  }

  private Datatype<?> construct() {
    return switch (choice("constructor", COMBINERS, next(1).get())) {
      case PREDEFINED -> choice("predefined type", Datatype.PREDEFINED, integer());
      case RECORD -> record(string(), string());
      case VALUE_INDEX -> Datatype.valueIndex(type(), type());
      case STRUCT -> Datatype.struct(longs(), longs(), list(Integer.BYTES, this::type));
      case DUP -> type().dup();
      case CONTIGUOUS -> type().contiguous(number());
      case VECTOR -> type().vector(number(), number(), number());
      case HVECTOR -> type().hvector(number(), number(), number());
      case INDEXED -> type().indexed(longs(), longs());
      case HINDEXED -> type().hindexed(longs(), longs());
      case INDEXED_BLOCK -> type().indexedBlock(number(), longs());
      case HINDEXED_BLOCK -> type().hindexedBlock(number(), longs());
      case SUBARRAY -> type().subarray(longs(), longs(), longs(), order());
      case DARRAY -> type().darray(integer(), longs(), distributions(), ints(), order());
      case RESIZED -> type().resized(number(), number());
    };
  }

  private Datatype<?> record(String name, String components) {
    for (Class<?> given : records.apply(name)) {
      if (!given.isRecord() || !given.getName().equals(name)) continue;
      Datatype<?> type = Datatype.of(given.asSubclass(Record.class));
      String own = DatatypeEncoder.components(given);
      if (own.equals(components)) return type;
      throw bad(name + " is " + own + " here, but was encoded as " + shown(components));
    }
    throw bad("the record class " + shown(name) + " is not among those given");
  }

  private Datatype<?> type() {
    return choice("earlier type", types, integer());
  }

  private Order order() {
    return choice("order", List.of(Order.values()), next(1).get());
  }

  private List<Distribution> distributions() {
    List<Distribution.Kind> kinds = List.of(Distribution.Kind.values());
    return list(
        1 + Long.BYTES,
        () -> new Distribution(choice("distribution", kinds, next(1).get()), number()));
  }

  private int integer() {
    return next(Integer.BYTES).getInt();
  }

  private long number() {
    return next(Long.BYTES).getLong();
  }

  private int[] ints() {
    int[] values = new int[count(Integer.BYTES)];
    for (int i = 0; i < values.length; i++) values[i] = in.getInt();
    return values;
  }

  private long[] longs() {
    long[] values = new long[count(Long.BYTES)];
    for (int i = 0; i < values.length; i++) values[i] = in.getLong();
    return values;
  }

  private String string() {
    char[] text = new char[count(Character.BYTES)];
    for (int i = 0; i < text.length; i++) text[i] = in.getChar();
    return new String(text);
  }

  private <T> List<T> list(int elementBytes, Supplier<T> element) {
    return Stream.generate(element).limit(count(elementBytes)).toList();
  }

  private int count(int elementBytes) {
    int count = integer();
    if (count < 0 || count > in.remaining() / elementBytes) {
      throw bad("a count of " + count + " does not fit the " + in.remaining() + " bytes left");
    }
    return count;
  }

  private ByteBuffer next(int bytes) {
    if (in.remaining() < bytes) throw bad("the bytes end too early");
    return in;
  }

  private static <T> T choice(String what, List<T> choices, int index) {
    if (index < 0 || index >= choices.size()) throw bad("there is no " + what + " " + index);
    return choices.get(index);
  }

  private static String shown(String text) {
    return text.length() <= SHOWN_LENGTH ? text : text.substring(0, SHOWN_LENGTH) + "...";
  }

  private static MpiException bad(String message) {
    return new MpiException(ErrorClass.TYPE, message);
  }
}
