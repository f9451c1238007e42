package dev.cohort.mpi.window;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * What an origin knows of one rank of a window.
 *
 * @param bytes the size of its memory, or DYNAMIC if only the rank itself knows what it has
 * @param unit the bytes that a displacement of 1 stands for
 * @param element the {@code TypeMap.element()} that accesses must have, or 0 for any
 * @param direct its memory, if the origin can reach that
 */
public record Target(long bytes, long unit, int element, @Nullable Exposure direct, Remote remote) {
  public static final long DYNAMIC = -1;
  public static final long UNSUITED = -1;

  /** Returns where some consecutive elements lie, if they are right for a {@link PlainAccess}. */
  public long plainOffset(long displacement, long length, int of) {
    long offset = displacement * unit;
    boolean suits =
        direct != null
            && direct.plain != null
            && (element == 0 || element == of)
            && Math.unsignedMultiplyHigh(displacement, unit) == 0
            && offset >= 0
            && length > 0
            && length <= bytes - offset;
    return suits ? offset : UNSUITED;
  }

  /** Sets an access's offset, and throws if the target is sure to refuse it. */
  public void aim(Access access, long displacement) {
    access.offset = displacement * unit;
    if (displacement < 0 || Math.multiplyHigh(displacement, unit) != 0 || access.offset < 0) {
      throw new MpiException(
          ErrorClass.RMA_RANGE, "displacement " + displacement + " is outside the window");
    }
    access.requireWithin(0, bytes == DYNAMIC ? Long.MAX_VALUE : bytes);
    if (element != 0 && access.type.element() != element && !access.isRaw()) {
      throw new MpiException(
          ErrorClass.TYPE,
          "the window holds " + TypeMap.elementName(element) + ", not " + access.type);
    }
  }
}
