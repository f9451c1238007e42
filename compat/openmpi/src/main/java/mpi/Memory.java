package mpi;

import dev.cohort.compat.Lists;
import dev.cohort.compat.Views;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A buffer argument, as Cohort takes it.
 *
 * @param storage an array or a segment, or null for a call with no data
 * @param origin where the buffer begins in it
 * @param unit the bytes of an element of the array, or 1
 */
record Memory(@Nullable Object storage, int origin, int unit) {
  /** Returns a view of a buffer, a count and a datatype. */
  static Buf<Object> view(@Nullable Object buf, long count, @Nullable Datatype datatype) {
    Datatype type = Datatype.given(datatype);
    Object storage = buf;
    int origin = 0;
    if (buf != null && buf.getClass() != type.element.arrayType) {
      Memory memory = of(buf, type);
      storage = memory.storage;
      origin = memory.origin;
    }
    return Views.of(storage, origin, count, type.core());
  }

  /** Returns a view to send from, which is a copy if the call receives into the same memory. */
  static Buf<Object> source(
      @Nullable Object buf, long count, @Nullable Datatype type, @Nullable Object recvbuf) {
    Buf<Object> data = view(buf, count, type);
    return isSame(buf, recvbuf) ? Views.packedCopy(data) : data;
  }

  /** The same, for a reduction. */
  static Buf<Object> operand(
      @Nullable Object buf, long count, Datatype type, @Nullable Object recvbuf) {
    Buf<Object> data = view(buf, count, type);
    return isSame(buf, recvbuf) ? Views.typedCopy(data) : data;
  }

  /** Returns a block for each rank, at displacements that count the datatype's extent. */
  static Blocks<Object> blocks(
      int ranks,
      @Nullable Object buf,
      int @Nullable [] counts,
      int @Nullable [] displs,
      @Nullable Datatype datatype,
      @Nullable Object recvbuf) {
    Datatype type = Datatype.given(datatype);
    long[] lengths = Lists.first(ranks, counts);
    long[] places = Lists.first(ranks, displs);
    Memory memory = of(buf, type);
    long extent = type.core().extent();
    return Views.blocks(
        ranks, i -> memory.at(places[i] * extent, lengths[i], type), isSame(buf, recvbuf));
  }

  /** Returns a block for each rank, with its own datatype and a displacement in bytes. */
  static Blocks<Object> typedBlocks(
      int ranks,
      @Nullable Object buf,
      int[] counts,
      int[] displs,
      @Nullable Datatype[] types,
      @Nullable Object recvbuf) {
    long[] lengths = Lists.first(ranks, counts);
    long[] places = Lists.first(ranks, displs);
    Memory memory = of(buf, buf instanceof boolean[] ? Element.BOOLEAN : Element.BYTE);
    return Views.blocks(
        ranks,
        i ->
            lengths[i] == 0
                ? Buf.empty()
                : memory.at(places[i], lengths[i], Datatype.given(types[i])),
        isSame(buf, recvbuf));
  }

  private static Memory of(@Nullable Object buf, Datatype type) {
    Memory memory = of(buf, type.element);
    if (type.reachesBack && memory.storage instanceof MemorySegment part) {
      MemorySegment whole = DirectBuffers.around(part);
      return new Memory(whole, (int) (part.address() - whole.address()), 1);
    }
    return memory;
  }

  /** An array of the wanted element is used as such. Any other buffer is just its bytes. */
  private static Memory of(@Nullable Object buf, Element wanted) {
    Object array = arrayOf(buf);
    int origin = buf instanceof Buffer nio && nio.hasArray() ? nio.arrayOffset() : 0;
    if (buf == null || wanted.arrayType.isInstance(array) || array instanceof byte[]) {
      return new Memory(array, origin, array instanceof byte[] ? 1 : wanted.bytes);
    }
    return new Memory(bytesOf(buf), 0, 1);
  }

  private Buf<Object> at(long bytes, long count, Datatype type) {
    if (bytes % unit != 0) {
      throw new MpiException(
          ErrorClass.TYPE,
          "a displacement of " + bytes + " bytes is not whole elements of the array");
    }
    return Views.of(storage, origin + bytes / unit, count, type.core());
  }

  private static boolean isSame(@Nullable Object buf, @Nullable Object other) {
    return buf != null && arrayOf(buf) == arrayOf(other);
  }

  private static @Nullable Object arrayOf(@Nullable Object buf) {
    return buf instanceof Buffer nio && nio.hasArray() ? nio.array() : buf;
  }

  private static MemorySegment bytesOf(Object buf) {
    return switch (buf) {
      case Buffer nio ->
          MemorySegment.ofBuffer(nio.remaining() == nio.capacity() ? nio : nio.duplicate().clear());
      case char[] array -> MemorySegment.ofArray(array);
      case short[] array -> MemorySegment.ofArray(array);
      case int[] array -> MemorySegment.ofArray(array);
      case long[] array -> MemorySegment.ofArray(array);
      case float[] array -> MemorySegment.ofArray(array);
      case double[] array -> MemorySegment.ofArray(array);
      default ->
          throw new MpiException(
              ErrorClass.TYPE, "an array of " + Element.of(buf) + " holds no other datatype");
    };
  }
}
