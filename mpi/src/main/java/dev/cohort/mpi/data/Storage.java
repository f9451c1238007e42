package dev.cohort.mpi.data;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * What the base of a buffer may be: a primitive array, a record array, a little-endian segment, or
 * a {@link BigEndian} one. Offsets from a base are in bytes, with records at their packed size.
 */
public final class Storage {
  /** A segment whose primitives have their most significant byte first. */
  record BigEndian(MemorySegment segment) {}

  /** A thread that owns no segment, to ask whether one is confined. It is never started. */
  private static final class Stranger {
    static final Thread THREAD = new Thread(null, null, "cohort-stranger", 0, false);
  }

  /** From 2.5 MiB on, the JVM may copy past the cache, where a program then misses its result. */
  private static final int LONGEST_COPY = 1 << 20;

  private Storage() {}

  /** Returns the base for a segment that holds primitives in a byte order. */
  public static Object of(MemorySegment segment, ByteOrder order) {
    return order.equals(ByteOrder.LITTLE_ENDIAN) ? segment : new BigEndian(segment);
  }

  /** Returns what a base is an array of; segments are arrays of bytes. */
  public static Class<?> component(Object base) {
    Class<?> component = base.getClass().getComponentType();
    return component != null ? component : byte.class;
  }

  /**
   * Returns where a range of an array starts, in bytes, if it lies inside and the type is simply
   * the array's primitive. Otherwise returns -1.
   */
  public static long plainOrigin(Object array, long offset, long count, TypeMap type) {
    Primitive primitive = Primitive.ofArray(array);
    boolean plain =
        primitive != null
            && primitive == type.signature.primitive
            && type.isPlain()
            && type.size() == primitive.size;
    return plain && (offset | count) >= 0 && count <= Array.getLength(array) - offset
        ? offset * type.size()
        : -1;
  }

  /** Returns whether two bases are the same array, or alike views of the same bytes. */
  public static boolean same(Object base, Object other) {
    MemorySegment a = segment(base);
    MemorySegment b = segment(other);
    if (a == null || b == null) return base == other;
    return a.equals(b)
        && a.byteSize() == b.byteSize()
        && a.isReadOnly() == b.isReadOnly()
        && (base instanceof BigEndian) == (other instanceof BigEndian);
  }

  static @Nullable MemorySegment segment(Object base) {
    if (base instanceof BigEndian wrapped) return wrapped.segment;
    return base instanceof MemorySegment segment ? segment : null;
  }

  static boolean isConfined(MemorySegment segment) {
    return !segment.isAccessibleBy(Stranger.THREAD);
  }

  /** Returns whether a base is memory that only one thread may use. */
  public static boolean isConfined(Object base) {
    MemorySegment segment = segment(base);
    return segment != null && isConfined(segment);
  }

  /** Throws unless this thread may use a segment now. */
  static void checkAccess(MemorySegment segment, boolean writes) {
    if (writes && segment.isReadOnly()) throw unusable("is read-only");
    if (!segment.scope().isAlive())
      throw unusable("has been freed, or is in an arena that has been closed");
    if (!segment.isAccessibleBy(Thread.currentThread())) {
      throw unusable("is confined to another thread");
    }
  }

  private static MpiException unusable(String why) {
    return new MpiException(ErrorClass.BUFFER, "the buffer " + why);
  }

  /** Returns whether offsets from two different bases, plus their {@link #address}, compare. */
  static boolean shareMemory(Object base, Object other) {
    MemorySegment a = segment(base);
    MemorySegment b = segment(other);
    if (a == null) return b != null && shareMemory(other, base);
    if (a.isNative() || (b != null && b.isNative()))
      return b != null && a.isNative() == b.isNative();
    // A read-only segment hides its array, but not whether it overlaps another.
    MemorySegment onHeap = b != null ? b : segmentOfArray(other);
    return onHeap != null && a.asOverlappingSlice(onHeap).isPresent();
  }

  /** Returns where a base starts, in native memory or in its array. */
  static long address(Object base) {
    MemorySegment segment = segment(base);
    return segment == null ? 0 : segment.address();
  }

  /** Copies bytes between two primitive arrays, or returns false if the JDK cannot. */
  static boolean copyArrays(Object from, long fromAt, Object to, long toAt, long bytes) {
    Primitive element = Primitive.ofArray(from);
    if (element != null
        && to.getClass() == element.arrayType
        && ((fromAt | toAt | bytes) & (element.size - 1)) == 0) {
      int shift = element.shift;
      for (long done = 0; done < bytes; done += LONGEST_COPY) {
        int count = (int) (Math.min(LONGEST_COPY, bytes - done) >> shift);
        System.arraycopy(
            from, (int) ((fromAt + done) >> shift), to, (int) ((toAt + done) >> shift), count);
      }
      return true;
    }
    MemorySegment source = segmentOfArray(from);
    MemorySegment target = segmentOfArray(to);
    if (source == null || target == null) return false;
    MemorySegment.copy(source, fromAt, target, toAt, bytes);
    return true;
  }

  private static @Nullable MemorySegment segmentOfArray(Object array) {
    if (array instanceof byte[] a) return MemorySegment.ofArray(a);
    if (array instanceof char[] a) return MemorySegment.ofArray(a);
    if (array instanceof short[] a) return MemorySegment.ofArray(a);
    if (array instanceof int[] a) return MemorySegment.ofArray(a);
    if (array instanceof long[] a) return MemorySegment.ofArray(a);
    if (array instanceof float[] a) return MemorySegment.ofArray(a);
    return array instanceof double[] a ? MemorySegment.ofArray(a) : null;
  }
}
