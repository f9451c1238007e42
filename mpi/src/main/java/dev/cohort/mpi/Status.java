package dev.cohort.mpi;

import dev.cohort.mpi.data.Sizes;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Envelope;
import dev.cohort.mpi.engine.Matchable;

/**
 * What a receive or a probe found: {@code MPI_Status}. A read or write of a file has only bytes.
 * Any other operation has the empty status, with {@link Mpi#ANY_SOURCE}, {@link Mpi#ANY_TAG} and no
 * bytes.
 */
public final class Status {
  static final Status EMPTY = new Status(Mpi.ANY_SOURCE, Mpi.ANY_TAG, 0, 1, false);
  static final Status CANCELLED = new Status(Mpi.ANY_SOURCE, Mpi.ANY_TAG, 0, 1, true);

  private final int source;
  private final int tag;
  private final long bytes;

  /** The size of what {@link #count()} counts, or for an array of objects, ~ its length. */
  private final long instanceBytes;

  private final boolean cancelled;

  Status(int source, int tag, long bytes, long instanceBytes, boolean cancelled) {
    this.source = source;
    this.tag = tag;
    this.bytes = bytes;
    this.instanceBytes = instanceBytes;
    this.cancelled = cancelled;
  }

  /** Makes a status for a generalized request: {@code MPI_Status_set_elements} and the like. */
  public static Status of(int source, int tag, long count, Datatype<?> datatype) {
    long bytes = Sizes.times(DataChecks.count("count", count), datatype.size());
    return new Status(source, tag, bytes, datatype.size(), false);
  }

  /** Returns the status of a cancelled operation: {@code MPI_Status_set_cancelled}. */
  public static Status cancelled() {
    return CANCELLED;
  }

  static Status of(Context context, Matchable match, long bytes, TypeMap type) {
    return new Status(source(context, match), tag(match), bytes, type.size(), false);
  }

  /** Describes a message by what it says of itself. */
  static Status probed(Context context, Matchable match) {
    long instanceBytes =
        match.objects() < 0 ? TypeMap.ofElement(match.element()).size() : ~match.objects();
    return new Status(source(context, match), tag(match), match.length(), instanceBytes, false);
  }

  static int source(Context context, Matchable match) {
    return match.source() == Envelope.NOBODY
        ? Mpi.PROC_NULL
        : context.partners().rankOf(match.source());
  }

  static int tag(Matchable match) {
    return match.source() == Envelope.NOBODY ? Mpi.ANY_TAG : match.tag();
  }

  boolean is(int source, int tag, long bytes, long instanceBytes) {
    return this.source == source
        && this.tag == tag
        && this.bytes == bytes
        && this.instanceBytes == instanceBytes;
  }

  /** Returns the sender's rank: {@code MPI_Status_get_source}. */
  public int source() {
    return source;
  }

  /** Returns the message's tag: {@code MPI_Status_get_tag}. */
  public int tag() {
    return tag;
  }

  /** Returns the message's length in bytes. */
  public long bytes() {
    return bytes;
  }

  /**
   * Returns {@link #count(Datatype)} for the receive buffer's datatype; after a probe, for the
   * message's primitive type, or in bytes if it has several. For an object that is an array of
   * references, it is the array's length.
   */
  public long count() {
    return instanceBytes < 0 ? ~instanceBytes : count(instanceBytes);
  }

  /**
   * Returns how many instances of a datatype the message holds, or {@link Mpi#UNDEFINED} if not a
   * whole number: {@code MPI_Get_count}.
   */
  public long count(Datatype<?> datatype) {
    return count(datatype.map.size());
  }

  private long count(long size) {
    if (bytes == 0) {
      return 0;
    }
    return size > 0 && bytes % size == 0 ? bytes / size : Mpi.UNDEFINED;
  }

  /**
   * Returns how many primitive elements of a datatype the message holds, or {@link Mpi#UNDEFINED}
   * if not a whole number: {@code MPI_Get_elements}.
   */
  public long elements(Datatype<?> datatype) {
    long elements = datatype.map.elementsIn(bytes);
    return elements < 0 ? Mpi.UNDEFINED : elements;
  }

  /** Returns whether the operation was cancelled: {@code MPI_Test_cancelled}. */
  public boolean isCancelled() {
    return cancelled;
  }

  @Override
  public String toString() {
    if (source == Mpi.ANY_SOURCE || source == Mpi.PROC_NULL) {
      return cancelled ? "cancelled" : bytes > 0 ? bytes + " bytes" : "no message";
    }
    return bytes + " bytes from rank " + source + " with tag " + tag;
  }
}
