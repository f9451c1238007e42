package mpi;

import dev.cohort.mpi.Buf;
import org.jspecify.annotations.Nullable;

/** The four arguments that name some of an array. */
record Part(@Nullable Object buf, int offset, int count, Datatype type) {
  Buf<Object> view() {
    return type.view(buf, offset, count);
  }

  @Nullable Object[] objects() {
    return ObjectArrays.take(buf, offset, count, type);
  }

  ObjectArrays.Target target() {
    return ObjectArrays.target(buf, offset, count, type);
  }
}
