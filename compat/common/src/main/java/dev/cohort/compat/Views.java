package dev.cohort.compat;

import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes buffers of untyped arguments. Both originals copy an array before they send it, so their
 * programs may receive into the array that they send from. Here only such a call takes a copy.
 */
public final class Views {
  private static final byte[] NOTHING = {};

  private Views() {}

  /** Returns a view of an array or a segment, which may be null if there is no data. */
  @SuppressWarnings("unchecked") // Buf.over checks the array's type.
  public static Buf<Object> of(@Nullable Object memory, long offset, long count, Datatype<?> type) {
    return Buf.over(
        memory == null ? absent(count) : memory, offset, count, (Datatype<Object>) type);
  }

  private static Object absent(long count) {
    if (count > 0) {
      throw new MpiException(ErrorClass.BUFFER, "the buffer is null, and the count is " + count);
    }
    return NOTHING;
  }

  /** Returns a copy of the data, as plain bytes that any receive takes. */
  @SuppressWarnings("unchecked") // The APIs' buffers have no static type.
  public static Buf<Object> packedCopy(Buf<?> data) {
    return (Buf<Object>) (Buf<?>) packed(data);
  }

  /** Returns a copy of the data with its datatype, for an operator to work on. */
  public static Buf<Object> typedCopy(Buf<?> data) {
    Datatype<?> all = data.datatype().contiguous(data.count());
    byte[] room = new byte[Math.toIntExact(all.trueExtent())];
    Buf<Object> copy = of(room, -all.trueLowerBound(), data.count(), data.datatype());
    copy.unpack(packed(data), 0);
    return copy;
  }

  /** Returns the data in a new array of bytes. */
  public static Buf<byte[]> packed(Buf<?> data) {
    Buf<byte[]> packed = Buf.of(new byte[Math.toIntExact(data.packedSize())]);
    data.pack(packed, 0);
    return packed;
  }

  /**
   * Returns blocks that are views of one array or segment.
   *
   * @param block makes the view for a rank
   * @param copied whether the blocks should be a copy
   */
  public static Blocks<Object> blocks(int ranks, IntFunction<Buf<Object>> block, boolean copied) {
    List<Buf<Object>> views = new ArrayList<>(ranks);
    for (int rank = 0; rank < ranks; rank++) {
      views.add(block.apply(rank));
    }
    if (!copied) {
      return Blocks.of(views);
    }
    long[] sizes = views.stream().mapToLong(Buf::packedSize).toArray();
    byte[] all = new byte[Math.toIntExact(Arrays.stream(sizes).sum())];
    long position = 0;
    for (Buf<Object> view : views) {
      position = view.pack(Buf.of(all), position);
    }
    return Blocks.of(of(all, 0, all.length, Datatype.BYTE), sizes);
  }
}
