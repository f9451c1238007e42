package dev.cohort.mpi.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The standard's type map: which primitives, where they lie, and the bounds. All is in bytes. */
public final class TypeMap {
  /** One byte. */
  public static final TypeMap BYTE = of(byte.class);

  /** The element code of an encoded object, which is bytes that only an object's receive takes. */
  public static final int OBJECT_ELEMENT = Primitive.COUNT;

  /** The low bits of the {@link #signature(long)} of mixed primitives. */
  public static final int MIXED_ELEMENT = OBJECT_ELEMENT + 1;

  /** One byte of an encoded object. */
  public static final TypeMap OBJECT = of(byte.class).markedAsObject();

  /** How many low bits of a message's signature hold its element code. */
  public static final int ELEMENT_BITS = 4;

  private static final TypeMap EMPTY =
      new TypeMap(Signature.EMPTY, Layout.Run.EMPTY, null, 1, null);

  final Signature signature;
  final Layout layout;

  /** The record that all of the data consists of, if there is one. */
  final @Nullable RecordCodec records;

  /** Whether any number of instances are one run of bytes. */
  final boolean dense;

  private final int alignment;
  private final @Nullable Markers markers;
  private final long size;
  private final long extent;
  private boolean plain;
  private int element;

  /** For the bytes of an encoded array of objects, one more than its length; otherwise 0. */
  private int objects;

  /** What an operator takes as one instance, if that is not the whole of this map. */
  private final @Nullable TypeMap operand;

  // Races on what follows are benign: any value that was ever written is true.
  private @Nullable Fingerprint fingerprint;

  /** A number of instances that is known to name no byte twice. */
  private volatile long distinctUpTo;

  /** A number of instances that is known to name a byte twice, or 0. */
  private volatile long overlapsFrom;

  /** A length in the high half, and the hash of so many bytes in the low one. */
  private volatile long lastHashed;

  /** Bounds that were set explicitly. In a derived type they override those of unmarked data. */
  private record Markers(long lower, long upper) {}

  private TypeMap(
      Signature signature,
      Layout layout,
      @Nullable RecordCodec records,
      int alignment,
      @Nullable Markers markers) {
    this(signature, layout, records, alignment, markers, null);
  }

  private TypeMap(
      Signature signature,
      Layout layout,
      @Nullable RecordCodec records,
      int alignment,
      @Nullable Markers markers,
      @Nullable TypeMap operand) {
    this.operand = operand;
    this.signature = signature;
    this.layout = layout;
    this.records = records;
    this.alignment = alignment;
    this.markers = markers;
    this.size = layout.size;
    this.extent =
        markers != null
            ? markers.upper - markers.lower
            : Math.ceilDiv(layout.high - layout.low, alignment) * alignment;
    this.dense = size == 0 || (layout instanceof Layout.Run && extent == size);
    this.plain = dense && layout.low == 0 && signature.parts.isEmpty();
    this.element = signature.primitive == null ? 0 : signature.primitive.code();
  }

  /** Returns the map of a primitive, or of a record, whose components lie end to end. */
  public static TypeMap of(Class<?> type) {
    Primitive primitive = Primitive.of(type);
    if (primitive != null) {
      Layout run = new Layout.Run(0, primitive.size);
      return new TypeMap(Signature.of(primitive), run, null, primitive.size, null);
    }
    RecordCodec codec = RecordCodec.of(type);
    return new TypeMap(codec.signature, new Layout.Run(0, codec.size), codec, 1, null);
  }

  /** Returns the maps one after another, each where it is. */
  public static TypeMap concat(List<TypeMap> maps) {
    List<Signature> signatures = new ArrayList<>(maps.size());
    List<Layout> layouts = new ArrayList<>(maps.size());
    RecordCodec records = null;
    int alignment = 1;
    Markers all = null;
    for (TypeMap map : maps) {
      Markers own = map.markers;
      if (own != null) {
        all =
            all == null
                ? own
                : new Markers(Math.min(all.lower, own.lower), Math.max(all.upper, own.upper));
      }
      if (map.size == 0) continue;
      records = layouts.isEmpty() || Objects.equals(records, map.records) ? map.records : null;
      signatures.add(map.signature);
      layouts.add(map.layout);
      alignment = Math.max(alignment, map.alignment);
    }
    return new TypeMap(
        Signature.concat(signatures), Layout.concat(layouts), records, alignment, all);
  }

  /** Returns evenly spaced copies of this map. */
  public TypeMap repeat(long count, long stride) {
    if (count == 0) return EMPTY;
    if (count == 1) return this;
    long last = Sizes.times(count - 1, stride);
    Markers spread = movedMarkers(Math.min(0, last), Math.max(0, last));
    return new TypeMap(
        signature.times(count), layout.repeat(count, stride), records, alignment, spread);
  }

  /** Returns consecutive instances of this map, from a displacement on. */
  public TypeMap block(long displacement, long count) {
    TypeMap block = repeat(count, extent);
    if (displacement == 0) return block;
    return new TypeMap(
        block.signature,
        block.layout.shift(displacement),
        block.records,
        block.alignment,
        block.movedMarkers(displacement, displacement));
  }

  /** Returns this map with other bounds. */
  public TypeMap resized(long lowerBound, long extent) {
    Markers bounds = new Markers(lowerBound, Sizes.plus(lowerBound, extent));
    return new TypeMap(signature, layout, records, alignment, bounds);
  }

  /** Returns this map, marked as being made of instances of another, for operators to combine. */
  public TypeMap withOperand(TypeMap instance) {
    return new TypeMap(signature, layout, records, alignment, markers, instance);
  }

  /** Returns what an operator takes as one instance of this data. */
  public TypeMap operand() {
    return operand != null ? operand : this;
  }

  private @Nullable Markers movedMarkers(long lowerBy, long upperBy) {
    return markers == null
        ? null
        : new Markers(Sizes.plus(markers.lower, lowerBy), Sizes.plus(markers.upper, upperBy));
  }

  /** Returns the packed size of one instance. */
  public long size() {
    return size;
  }

  /** Returns the distance from one instance to the next. */
  public long extent() {
    return extent;
  }

  /** Returns the lower bound. */
  public long lowerBound() {
    return markers != null ? markers.lower : layout.low;
  }

  /** Returns the displacement of the lowest byte in one or more instances. */
  public long low(long count) {
    return layout.low(count, extent);
  }

  /** Returns the displacement just past the highest byte in one or more instances. */
  public long high(long count) {
    return layout.high(count, extent);
  }

  /** Returns a code from 1 to 7 if this is made of one primitive other than byte, or else 0. */
  public int element() {
    return element;
  }

  /** Returns the name of the primitive that has an {@link #element} code. */
  public static String elementName(int element) {
    return element == OBJECT_ELEMENT
        ? "an object"
        : element == MIXED_ELEMENT ? "mixed primitives" : Primitive.withCode(element).toString();
  }

  /** Returns whether any instances are consecutive primitives of one type, from the origin on. */
  public boolean isPlain() {
    return plain;
  }

  /** Returns the primitive that has an {@link #element} code, or bytes for any other code. */
  public static TypeMap ofElement(int element) {
    return element < Primitive.COUNT ? Elements.ALL[element] : BYTE;
  }

  private static final class Elements {
    static final TypeMap[] ALL = new TypeMap[Primitive.COUNT];

    static {
      for (Primitive primitive : Primitive.values())
        ALL[primitive.code()] = of(primitive.layout.carrier());
    }
  }

  /** Returns one byte of an encoded array of objects, whose message tells the array's length. */
  public static TypeMap ofObjects(int length) {
    TypeMap map = of(byte.class).markedAsObject();
    map.objects = length < (-1 >>> ELEMENT_BITS) ? length + 1 : 0;
    map.plain = false; // The shortcut would send the element code alone.
    return map;
  }

  /** Returns the length of the array of objects in a message, or -1 if it tells none. */
  public static int objectsIn(int signature) {
    boolean isObject = (signature & ((1 << ELEMENT_BITS) - 1)) == OBJECT_ELEMENT;
    return isObject ? (signature >>> ELEMENT_BITS) - 1 : -1;
  }

  private TypeMap markedAsObject() {
    element = OBJECT_ELEMENT;
    return this;
  }

  /**
   * Returns what a message of some packed bytes of this says about its type: the {@link #element},
   * or for mixed primitives a hash of their sequence, above {@link #MIXED_ELEMENT}.
   */
  public int signature(long bytes) {
    return signature.parts.isEmpty()
        ? objects << ELEMENT_BITS | element
        : hash(bytes) << ELEMENT_BITS | MIXED_ELEMENT;
  }

  /** Hashing takes longer than a short message, and the next one is usually as long as the last. */
  private int hash(long bytes) {
    long last = lastHashed;
    if (last >> Integer.SIZE == bytes) return (int) last;
    int hash = SequenceHash.of(signature, bytes);
    if (bytes <= Integer.MAX_VALUE) lastHashed = bytes << Integer.SIZE | hash;
    return hash;
  }

  /** Returns whether a message with a signature and a length is the start of instances of this. */
  public boolean startsWith(int message, long bytes) {
    int code = message & ((1 << ELEMENT_BITS) - 1);
    if (code == OBJECT_ELEMENT) return false;
    int hash =
        code == MIXED_ELEMENT
            ? message >>> ELEMENT_BITS
            : SequenceHash.of(ofElement(code).signature, bytes);
    return hash == SequenceHash.of(signature, bytes);
  }

  /** Names this type, whose {@link #signature(long)} is given, in an error. */
  public String describe(int own) {
    return signature.parts.isEmpty() ? elementName(own) : signature.toString();
  }

  /** Returns the number of primitives in some packed bytes, or -1 if the bytes cut one. */
  public long elementsIn(long bytes) {
    return signature.elementsIn(bytes);
  }

  /** Returns whether all of the data is of one primitive or record type. */
  public boolean isMadeOf(Class<?> type) {
    if (size == 0) return true;
    if (records != null) return records.type == type;
    return signature.primitive != null && signature.primitive.layout.carrier() == type;
  }

  /** Returns whether instances at an offset lie on whole elements of an array. Bytes hold all. */
  public boolean fitsArrayOf(Class<?> component, long offset, long count) {
    if (component == byte.class || size == 0 || count == 0) return true;
    if (!isMadeOf(component)) return false;
    long unit = elementSize();
    return (offset + layout.low) % unit == 0
        && layout.grain % unit == 0
        && (count == 1 || extent % unit == 0);
  }

  /** Returns whether some consecutive instances name a byte twice. */
  public boolean overlapsItself(long count) {
    if (!layout.interleaves && (count <= 1 || Math.abs(extent) >= layout.high - layout.low)) {
      return false;
    }
    return count > distinctUpTo && findOverlap(count);
  }

  private boolean findOverlap(long count) {
    long known = overlapsFrom;
    if (known != 0 && count >= known) return true;
    // Instances that are further apart than the data is wide cannot meet.
    long near = extent == 0 ? count : Math.ceilDiv(layout.high - layout.low, Math.abs(extent));
    long tested = Math.min(count, near);
    boolean overlaps = SelfOverlap.test(layout.repeat(tested, extent));
    if (overlaps) overlapsFrom = tested;
    else distinctUpTo = extent != 0 && tested == near ? Long.MAX_VALUE : tested;
    return overlaps;
  }

  /** Returns whether two maps have the same primitives in the same order. */
  public boolean hasSignatureOf(TypeMap other) {
    if (size != other.size) return false;
    if (size == 0 || signature == other.signature) return true;
    if (signature.primitive != null && other.signature.primitive != null) {
      return signature.primitive == other.signature.primitive;
    }
    return fingerprint().signature().equals(other.fingerprint().signature());
  }

  /** Returns whether two maps have the same signature, places, bounds and record class. */
  public boolean isEquivalentTo(TypeMap other) {
    return lowerBound() == other.lowerBound()
        && extent == other.extent
        && layout.low == other.layout.low
        && layout.high == other.layout.high
        && Objects.equals(records, other.records)
        && hasSignatureOf(other)
        && (layout == other.layout
            || (layout instanceof Layout.Run && other.layout instanceof Layout.Run)
            || fingerprint().layout().equals(other.fingerprint().layout()));
  }

  /** Returns a hash code that equivalent maps share. */
  public int equivalenceHash() {
    long first = size == 0 ? 0 : layout.locate(0);
    long middle = size == 0 ? 0 : layout.locate(size / 2);
    return Objects.hash(size, signature.elements(), lowerBound(), extent, first, middle);
  }

  private Fingerprint fingerprint() {
    Fingerprint known = fingerprint;
    if (known == null) {
      known = Fingerprint.of(this);
      fingerprint = known;
    }
    return known;
  }

  /** Returns the size of the one record or primitive that this is made of, or else 1. */
  long elementSize() {
    if (records != null) return records.size;
    return signature.primitive == null ? 1 : signature.primitive.size;
  }

  /** Names what the data is made of. */
  @Override
  public String toString() {
    return records != null ? records.type.getName() : signature.toString();
  }
}
