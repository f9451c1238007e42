package dev.cohort.mpi.data;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The primitives of a datatype in order, without their places: a pattern, repeated. */
final class Signature {
  /** From this many primitives on, the JDK reverses them faster than a loop does. */
  private static final int BULK = 16;

  private static final long[] ONE_START = {0};

  static final Signature EMPTY = new Signature(null, List.of(), ONE_START, 0, 0, 0);

  /** An enum's ordinal: an int, nested so that no predefined operator takes it for a number. */
  static final Signature ORDINAL =
      new Signature(null, List.of(of(Primitive.INT)), ONE_START, Integer.BYTES, 1, 1);

  /** The pattern if it is one primitive, and otherwise null. */
  final @Nullable Primitive primitive;

  /** The pattern if it is mixed, and otherwise empty. */
  final List<Signature> parts;

  final long repeats;
  final long patternBytes;
  private final long patternElements;

  /** For {@link SequenceHash}: one more than the pattern's hash, or 0 until that is known. */
  int patternHash;

  /** The packed position of each part in the pattern. */
  private final long[] starts;

  private Signature(
      @Nullable Primitive primitive,
      List<Signature> parts,
      long[] starts,
      long patternBytes,
      long patternElements,
      long repeats) {
    this.primitive = primitive;
    this.parts = parts;
    this.starts = starts;
    this.patternBytes = patternBytes;
    this.patternElements = patternElements;
    this.repeats = repeats;
  }

  static Signature of(Primitive primitive) {
    return new Signature(primitive, List.of(), ONE_START, primitive.size, 1, 1);
  }

  static Signature concat(List<Signature> signatures) {
    List<Signature> parts = new ArrayList<>();
    long bytes = 0;
    long elements = 0;
    for (Signature next : signatures) {
      if (next.repeats == 0) continue;
      bytes = Sizes.plus(bytes, next.bytes());
      elements += next.elements();
      boolean continues = !parts.isEmpty() && parts.getLast().hasPatternOf(next);
      parts.add(continues ? next.withRepeats(parts.removeLast().repeats + next.repeats) : next);
    }
    if (parts.isEmpty()) return EMPTY;
    if (parts.size() == 1) return parts.getFirst();
    long[] starts = new long[parts.size()];
    for (int i = 1; i < starts.length; i++) starts[i] = starts[i - 1] + parts.get(i - 1).bytes();
    return new Signature(null, parts, starts, bytes, elements, 1);
  }

  Signature times(long count) {
    return count == 0 ? EMPTY : withRepeats(Sizes.times(repeats, count));
  }

  long bytes() {
    return Sizes.times(repeats, patternBytes);
  }

  long elements() {
    return repeats * patternElements;
  }

  /** Counts the primitives in some bytes of the endless pattern; -1 if the bytes cut one. */
  long elementsIn(long bytes) {
    if (patternBytes == 0) return bytes == 0 ? 0 : -1;
    long elements = bytes / patternBytes * patternElements;
    long rest = bytes % patternBytes;
    for (int i = 0; rest > 0 && i < parts.size(); i++) {
      long taken = Math.min(rest, parts.get(i).bytes());
      long inPart = parts.get(i).elementsIn(taken);
      if (inPart < 0) return -1;
      elements += inPart;
      rest -= taken;
    }
    return rest == 0 ? elements : -1;
  }

  /**
   * Reverses the bytes of each whole primitive in a packed range, and makes booleans 0 or 1.
   *
   * @param position where in the endless pattern the range starts, which is with a primitive
   * @return where the last whole primitive ends
   */
  long reverseBytes(MemorySegment packed, long from, long to, long position) {
    if (from == to) return to;
    if (primitive != null) return reverse(primitive, packed, from, (to - from) >> primitive.shift);
    long inPattern = position == 0 ? 0 : position % patternBytes;
    int i = partAt(inPattern);
    long skip = inPattern - starts[i];
    for (long at = from; ; skip = 0) {
      Signature part = parts.get(i);
      long end = Math.min(to, at + part.bytes() - skip);
      at = part.reverseBytes(packed, at, end, skip);
      if (end == to) return at;
      if (++i == parts.size()) i = 0;
    }
  }

  /** Returns the primitive at a position in the endless pattern. */
  Primitive primitiveAt(long position) {
    if (primitive != null) return primitive;
    long inPattern = position % patternBytes;
    int i = partAt(inPattern);
    return parts.get(i).primitiveAt(inPattern - starts[i]);
  }

  private int partAt(long inPattern) {
    int found = inPattern == 0 ? 0 : Arrays.binarySearch(starts, inPattern);
    return found >= 0 ? found : -found - 2;
  }

  private static long reverse(Primitive type, MemorySegment packed, long from, long count) {
    long to = from + count * type.size;
    if (type == Primitive.BOOLEAN) {
      for (long at = from; at < to; at++) {
        if (packed.get(ValueLayout.JAVA_BYTE, at) != 0)
          packed.set(ValueLayout.JAVA_BYTE, at, (byte) 1);
      }
    } else if (count >= BULK) {
      ValueLayout reversed = type.layout.withOrder(ByteOrder.BIG_ENDIAN);
      MemorySegment.copy(packed, type.layout, from, packed, reversed, from, count);
    } else {
      int spare = Long.SIZE - Byte.SIZE * type.size;
      for (long at = from; at < to; at += type.size) {
        Loops.store(type, packed, at, Long.reverseBytes(Loops.load(type, packed, at)) >>> spare);
      }
    }
    return to;
  }

  // Equal patterns that were built apart need not merge.
  private boolean hasPatternOf(Signature other) {
    return primitive != null ? primitive == other.primitive : parts == other.parts;
  }

  private Signature withRepeats(long count) {
    return new Signature(primitive, parts, starts, patternBytes, patternElements, count);
  }

  /** Names the pattern, or the start of a long one. */
  @Override
  public String toString() {
    if (primitive != null) return primitive.toString();
    StringJoiner names = new StringJoiner(", ", "(", ")");
    for (Signature part : parts) {
      if (names.length() > 80) return names.add("...").toString();
      names.add(part.repeats == 1 ? part.toString() : part.repeats + " x " + part);
    }
    return names.toString();
  }
}
