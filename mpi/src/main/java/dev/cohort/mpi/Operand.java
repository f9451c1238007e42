package dev.cohort.mpi;

import dev.cohort.mpi.data.Overlap;
import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.data.Storage;
import dev.cohort.mpi.data.TypeMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A buffer argument. It holds a {@link Buf}'s fields, so that the JIT can do without the object.
 */
final class Operand {
  static final long ABSENT = -1;

  final Span span = new Span();
  long count = ABSENT;
  TypeMap type = TypeMap.BYTE;

  @Nullable Object base;
  long offset;
  private boolean open;

  void set(@Nullable Buf<?> buf) {
    if (buf == null) {
      clear();
    } else {
      set(buf.base, buf.offset, buf.count, buf.type);
    }
  }

  void set(@Nullable Object base, long offset, long count, TypeMap type) {
    this.base = base;
    this.offset = offset;
    this.count = count;
    if (this.type != type) { // Comparing first skips the collector's write barrier.
      this.type = type;
    }
  }

  /** Sets this to a shape whose offset counts from the place of another operand. */
  void setWithin(Operand whole, Buf<?> shape) {
    set(Objects.requireNonNull(whole.base), whole.offset + shape.offset, shape.count, shape.type);
  }

  void require(String what) {
    if (base == null) {
      throw new MpiException(ErrorClass.BUFFER, "the " + what + " buffer is null");
    }
  }

  long bytes() {
    return Math.max(count, 0) * type.size();
  }

  void requireApartFrom(Operand other) {
    if (base != null
        && other.base != null
        && Overlap.ofBuffers(
            base, offset, count, type, other.base, other.offset, other.count, other.type)) {
      throw new MpiException(
          ErrorClass.BUFFER,
          "the send buffer (%d bytes at %d) overlaps the receive buffer (%d bytes at %d);"
                  .formatted(bytes(), offset, other.bytes(), other.offset)
              + " to work in place, use the form that takes one buffer");
    }
  }

  void open(boolean writes, boolean blocking) {
    if (base != null) {
      span.open(base, offset, count, type, writes, blocking);
      open = true;
    }
  }

  /** Opens a buffer whose present contents will not be read. */
  void openToOverwrite(boolean blocking) {
    if (base != null) {
      span.openToOverwrite(base, offset, count, type, blocking);
      open = true;
    }
  }

  /** Returns whether two ranges of primitive arrays overlap. */
  boolean meetsPlain(Operand other) {
    return base == other.base
        && offset < other.offset + other.bytes()
        && other.offset < offset + bytes();
  }

  /** Has the span alone show a range of a primitive array, if there is one. */
  void wrap(@Nullable Object array, long at, long bytes) {
    if (array != null) {
      span.wrap(array, at, bytes);
    }
  }

  /** Returns whether only one thread may use the memory. */
  boolean isConfined() {
    return base != null && Storage.isConfined(base);
  }

  void close(long bytesWritten) {
    if (open) {
      open = false;
      span.close(bytesWritten);
    }
  }

  /** Lets go of the user's memory. */
  void clear() {
    base = null;
    count = ABSENT;
  }
}
