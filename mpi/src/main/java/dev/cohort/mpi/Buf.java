package dev.cohort.mpi;

import dev.cohort.mpi.data.ObjectCodec;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.Storage;
import dev.cohort.mpi.data.TypeMap;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a call sends or receives: the standard's buffer, count and datatype in one value. It is an
 * immutable view that copies nothing, and is cheap enough to make for each call.
 *
 * @param <A> the type of array that holds such data
 */
public final class Buf<A> {
  private static final Buf<byte[]> EMPTY = of(new byte[0]);

  /** The memory, in one of the forms that {@link Storage} lists. */
  final Object base;

  /** The origin of the first instance, in bytes from the start of the base. */
  final long offset;

  final long count;
  final TypeMap type;
  private final Datatype<A> datatype;

  Buf(Object base, long offset, long count, Datatype<A> datatype) {
    this.base = base;
    this.offset = offset;
    this.count = count;
    this.type = datatype.map;
    this.datatype = datatype;
  }

  /** Returns a buffer with no elements, for a message or an argument that has no data. */
  @SuppressWarnings("unchecked") // No element is ever read or written.
  public static <A> Buf<A> empty() {
    return (Buf<A>) EMPTY;
  }

  /** Returns a view of a whole array. */
  public static Buf<byte[]> of(byte[] array) {
    return new Buf<>(array, 0, array.length, Datatype.BYTE);
  }

  /** Returns a view of a whole array. */
  public static Buf<boolean[]> of(boolean[] array) {
    return new Buf<>(array, 0, array.length, Datatype.BOOLEAN);
  }

  /** Returns a view of a whole array. */
  public static Buf<char[]> of(char[] array) {
    return new Buf<>(array, 0, array.length, Datatype.CHAR);
  }

  /** Returns a view of a whole array. */
  public static Buf<short[]> of(short[] array) {
    return new Buf<>(array, 0, array.length, Datatype.SHORT);
  }

  /** Returns a view of a whole array. */
  public static Buf<int[]> of(int[] array) {
    return new Buf<>(array, 0, array.length, Datatype.INT);
  }

  /** Returns a view of a whole array. */
  public static Buf<long[]> of(long[] array) {
    return new Buf<>(array, 0, array.length, Datatype.LONG);
  }

  /** Returns a view of a whole array. */
  public static Buf<float[]> of(float[] array) {
    return new Buf<>(array, 0, array.length, Datatype.FLOAT);
  }

  /** Returns a view of a whole array. */
  public static Buf<double[]> of(double[] array) {
    return new Buf<>(array, 0, array.length, Datatype.DOUBLE);
  }

  /**
   * Returns a view of a whole array of records. Receiving replaces the elements, which may be null
   * until then.
   *
   * @see Datatype#of(Class)
   */
  @SuppressWarnings("unchecked") // The component type of an R[] is R.
  public static <R extends Record> Buf<R[]> of(R[] array) {
    return new Buf<>(
        array, 0, array.length, Datatype.of((Class<R>) array.getClass().getComponentType()));
  }

  /** Returns a view of a segment's bytes. Datatypes read them in native byte order. */
  public static Buf<byte[]> of(MemorySegment segment) {
    Object base = Storage.of(segment, ByteOrder.nativeOrder());
    return new Buf<>(base, 0, segment.byteSize(), Datatype.BYTE);
  }

  /** Returns a view of as many instances of a datatype as a segment holds, in native byte order. */
  public static <A> Buf<A> of(MemorySegment segment, Datatype<A> datatype) {
    TypeMap map = datatype.map;
    long spare = segment.byteSize() - map.high(1);
    long count = spare < 0 || map.size() == 0 ? 0 : map.extent() > 0 ? spare / map.extent() + 1 : 1;
    return of(segment).view("Buf.of", 0, count, datatype);
  }

  /**
   * Returns a view of a buffer from its position to its limit, which calls leave as they are.
   * Datatypes read the bytes in the order that the buffer has now.
   */
  public static Buf<byte[]> of(ByteBuffer buffer) {
    Object base = Storage.of(MemorySegment.ofBuffer(buffer), buffer.order());
    return new Buf<>(base, 0, buffer.remaining(), Datatype.BYTE);
  }

  /**
   * Returns a view of a buffer from its position to its limit, which calls leave as they are. A
   * buffer that wraps a {@link CharSequence} is copied.
   */
  public static Buf<char[]> of(CharBuffer buffer) {
    try {
      return ofNio(buffer, buffer.order(), Datatype.CHAR);
    } catch (IllegalArgumentException | UnsupportedOperationException hasNoMemory) {
      return of(CharBuffer.wrap(buffer.toString().toCharArray()).asReadOnlyBuffer());
    }
  }

  /** Returns a view of a buffer from its position to its limit, which calls leave as they are. */
  public static Buf<short[]> of(ShortBuffer buffer) {
    return ofNio(buffer, buffer.order(), Datatype.SHORT);
  }

  /** Returns a view of a buffer from its position to its limit, which calls leave as they are. */
  public static Buf<int[]> of(IntBuffer buffer) {
    return ofNio(buffer, buffer.order(), Datatype.INT);
  }

  /** Returns a view of a buffer from its position to its limit, which calls leave as they are. */
  public static Buf<long[]> of(LongBuffer buffer) {
    return ofNio(buffer, buffer.order(), Datatype.LONG);
  }

  /** Returns a view of a buffer from its position to its limit, which calls leave as they are. */
  public static Buf<float[]> of(FloatBuffer buffer) {
    return ofNio(buffer, buffer.order(), Datatype.FLOAT);
  }

  /** Returns a view of a buffer from its position to its limit, which calls leave as they are. */
  public static Buf<double[]> of(DoubleBuffer buffer) {
    return ofNio(buffer, buffer.order(), Datatype.DOUBLE);
  }

  private static <A> Buf<A> ofNio(Buffer buffer, ByteOrder order, Datatype<A> datatype) {
    if (buffer.hasArray()) {
      long offset = (buffer.arrayOffset() + buffer.position()) * datatype.size();
      return new Buf<>(buffer.array(), offset, buffer.remaining(), datatype);
    }
    Object base = Storage.of(MemorySegment.ofBuffer(buffer), order);
    return new Buf<>(base, 0, buffer.remaining(), datatype);
  }

  /**
   * Returns a view for code that learns its types at run time. The datatype must fit the memory, as
   * any fits a {@code byte[]} or a segment.
   *
   * @param memory a primitive array, or a segment in native byte order
   * @param offset the origin of the first instance, in the array's elements or the segment's bytes
   */
  public static <A> Buf<A> over(Object memory, long offset, long count, Datatype<A> datatype) {
    long origin = Storage.plainOrigin(memory, offset, count, datatype.map);
    if (origin < 0) {
      return whole(memory).view("Buf.over", offset, count, datatype);
    }
    return new Buf<>(memory, origin, count, datatype);
  }

  private static Buf<?> whole(@Nullable Object memory) {
    return switch (memory) {
      case MemorySegment segment -> of(segment);
      case byte[] array -> of(array);
      case boolean[] array -> of(array);
      case char[] array -> of(array);
      case short[] array -> of(array);
      case int[] array -> of(array);
      case long[] array -> of(array);
      case float[] array -> of(array);
      case double[] array -> of(array);
      case null, default ->
          throw DataChecks.failure(
              ErrorClass.BUFFER,
              "Buf.over",
              (memory == null ? "null" : "a " + memory.getClass().getTypeName())
                  + " is not a primitive array or a segment");
    };
  }

  /**
   * Returns an object as it is now, for any kind of send. {@link Comm#receiveObject} receives it.
   */
  public static Buf<?> ofObject(@Nullable Object object) {
    try {
      return ObjectMessages.message(object, ObjectCodec.encode(object));
    } catch (MpiException e) {
      throw DataChecks.in("Buf.ofObject", e);
    }
  }

  /** Returns the number of instances of the datatype. */
  public long count() {
    return count;
  }

  /** Returns the type of each instance. */
  public Datatype<A> datatype() {
    return datatype;
  }

  /** Returns a view of {@code count} of these instances, from the one at {@code offset} on. */
  public Buf<A> slice(long offset, long count) {
    checkRange("slice", offset, count, this.count);
    return new Buf<>(base, this.offset + offset * type.extent(), count, datatype);
  }

  /** Returns a view of one instance of a datatype: {@code at(offset, 1, datatype)}. */
  public Buf<A> at(long offset, Datatype<A> datatype) {
    return at(offset, 1, datatype);
  }

  /**
   * Returns a view of instances of another datatype, whose origin is this buffer's instance at
   * {@code offset}. Their data must lie between this buffer's lowest and highest elements.
   */
  public Buf<A> at(long offset, long count, Datatype<A> datatype) {
    return view("at", offset, count, datatype);
  }

  <B> Buf<B> view(String call, long index, long instances, Datatype<B> as) {
    long origin = checkView(call, index, instances, as);
    return new Buf<>(base, origin, instances, as);
  }

  private long checkView(String call, long index, long instances, Datatype<?> as) {
    if (instances < 0) throw badRange(call, index, instances, count);
    TypeMap map = as.map;
    long origin;
    boolean inside;
    try {
      origin = Sizes.plus(offset, Sizes.times(index, type.extent()));
      inside =
          Sizes.times(instances, map.size()) == 0
              || (packedSize() > 0
                  && origin + map.low(instances) >= offset + type.low(count)
                  && origin + map.high(instances) <= offset + type.high(count));
    } catch (MpiException overflow) {
      throw DataChecks.in(call, overflow);
    }
    if (inside && map.fitsArrayOf(Storage.component(base), origin, instances)) return origin;
    String view = instances + " x " + as + " at offset " + index;
    throw inside
        ? DataChecks.failure(
            ErrorClass.TYPE,
            call,
            view + " does not lie on whole elements of a " + base.getClass().getTypeName())
        : DataChecks.failure(
            ErrorClass.BUFFER, call, view + " reaches outside the buffer of " + this);
  }

  /**
   * Returns the exact number of bytes in this buffer's data: {@code MPI_Pack_size}, {@code
   * MPI_Pack_external_size}.
   */
  public long packedSize() {
    return count * type.size();
  }

  /**
   * Copies this buffer's data into bytes: {@code MPI_Pack}. Sent as bytes, they can be received
   * with the datatypes that were packed, and the other way round.
   *
   * @return the position just past the data
   */
  public long pack(Buf<byte[]> packed, long position) {
    LocalCalls.copy("pack", this, packed.bytesAt("pack", position, packedSize()));
    return position + packedSize();
  }

  /**
   * Fills this buffer from packed bytes: {@code MPI_Unpack}.
   *
   * @return the position just past the data
   */
  public long unpack(Buf<byte[]> packed, long position) {
    LocalCalls.copy("unpack", packed.bytesAt("unpack", position, packedSize()), this);
    return position + packedSize();
  }

  /**
   * Like {@link #pack}, in the external32 representation, which any MPI library can read: {@code
   * MPI_Pack_external}.
   *
   * @return the position just past the data
   */
  public long packExternal(Buf<byte[]> packed, long position) {
    String call = "packExternal";
    LocalCalls.convert(call, type, this, packed.bytesAt(call, position, packedSize()));
    return position + packedSize();
  }

  /**
   * Fills this buffer from bytes in the external32 representation: {@code MPI_Unpack_external}.
   *
   * @return the position just past the data
   */
  public long unpackExternal(Buf<byte[]> packed, long position) {
    String call = "unpackExternal";
    LocalCalls.convert(call, type, packed.bytesAt(call, position, packedSize()), this);
    return position + packedSize();
  }

  private Buf<A> bytesAt(String call, long position, long bytes) {
    checkRange(call, position, bytes, packedSize());
    if (!datatype.equals(Datatype.BYTE)) {
      throw DataChecks.failure(
          ErrorClass.TYPE, call, "packed data is plain bytes, not " + datatype);
    }
    return slice(position, bytes);
  }

  private static void checkRange(String call, long offset, long count, long available) {
    if ((offset | count) < 0 || count > available - offset) {
      throw badRange(call, offset, count, available);
    }
  }

  private static MpiException badRange(String call, long offset, long count, long available) {
    if (count < 0) {
      return DataChecks.failure(ErrorClass.COUNT, call, "count " + count + " is negative");
    }
    String range = "offset " + offset + " and count " + count;
    return DataChecks.failure(
        ErrorClass.BUFFER, call, range + " do not fit a buffer of " + available);
  }

  @Override
  public String toString() {
    return count + " x " + datatype;
  }
}
