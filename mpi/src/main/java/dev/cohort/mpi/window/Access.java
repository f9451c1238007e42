package dev.cohort.mpi.window;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.TypeMap;
import org.jspecify.annotations.Nullable;

/** What an origin wants of a target. It is mutable, so that a direct access allocates nothing. */
public final class Access {
  /** The ordinals travel between ranks. */
  public enum Kind {
    PUT,
    GET,
    // These four are atomic.
    READ,
    REPLACE,
    COMBINE,
    SWAP,
    // These four touch no data.
    FLUSH,
    LOCK_SHARED,
    LOCK_EXCLUSIVE,
    UNLOCK;

    /** Returns whether the access brings data, which changes the window. */
    public boolean writes() {
      return this == PUT || this == REPLACE || this == COMBINE || this == SWAP;
    }
  }

  public Kind kind = Kind.FLUSH;

  /** Whether the origin gets the data that was there before. */
  public boolean fetches;

  /** The origin of the first instance, in bytes from the window's start. */
  public long offset;

  public long count;
  public TypeMap type = TypeMap.BYTE;

  /** How many of those instances' packed bytes are concerned. */
  public long bytes;

  /** For COMBINE: the operator, and its number in the window's {@link Vocabulary}. */
  public @Nullable Reducer reducer;

  public int operator;

  /** For SWAP: the bits that the element must have. */
  public long expected;

  /** Throws unless all the instances lie in memory of some size, which begins at an offset. */
  public void requireWithin(long start, long size) {
    boolean within;
    try {
      within =
          Sizes.plus(offset - start, type.low(count)) >= 0
              && Sizes.plus(offset - start, type.high(count)) <= size;
    } catch (MpiException overflow) {
      within = false;
    }
    if (!within) {
      throw new MpiException(
          ErrorClass.RMA_RANGE,
          "%d bytes of data from byte %d on reach outside the target's %s"
              .formatted(
                  count * type.size(),
                  offset - start,
                  size == Long.MAX_VALUE ? "memory" : size + " bytes"));
    }
  }

  /** Returns whether this is consecutive bytes, which suit memory of any primitives. */
  public boolean isRaw() {
    return type.isPlain() && type.isMadeOf(byte.class);
  }
}
