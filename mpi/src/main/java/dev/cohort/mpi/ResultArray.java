package dev.cohort.mpi;

import dev.cohort.mpi.data.Sizes;
import java.lang.reflect.Array;

/** Allocates the array for a call's result, once the sizes of its blocks are known. */
final class ResultArray<A> {
  private final Comm comm;
  private final String call;
  private final Class<?> component;
  private final Datatype<A> element;

  @SuppressWarnings("unchecked") // The callers give the component type of A.
  private ResultArray(Comm comm, String call, Class<?> component) {
    this.comm = comm;
    this.call = call;
    this.component = component;
    element =
        (Datatype<A>)
            (component.isRecord()
                ? Datatype.of(component.asSubclass(Record.class))
                : Datatype.PREDEFINED.stream()
                    .filter(type -> type.component == component)
                    .findFirst()
                    .orElseThrow());
  }

  static <A> ResultArray<A> of(Comm comm, String call, Class<A> arrayType) {
    try {
      return new ResultArray<>(comm, call, DataChecks.component(ErrorClass.TYPE, call, arrayType));
    } catch (MpiException e) {
      throw comm.raise(e);
    }
  }

  /** Makes arrays of the type that holds a buffer's data. */
  static <A> ResultArray<A> like(Comm comm, String call, Buf<A> buf) {
    if (buf == null || buf.base == Buf.empty().base) {
      throw comm.fail(
          ErrorClass.BUFFER,
          call,
          "the result takes its type from the buffer, and neither null nor Buf.empty() has one;"
              + " give an empty array");
    }
    return new ResultArray<>(comm, call, buf.datatype().component);
  }

  /** Returns a new array with blocks of these packed sizes. */
  @SuppressWarnings("unchecked") // An array of the component type is an A.
  Gathered<A> allocate(long... bytes) {
    long[] counts = new long[bytes.length];
    long total = 0;
    for (int i = 0; i < bytes.length; i++) {
      counts[i] = bytes[i] == 0 ? 0 : bytes[i] / Math.max(1, element.size());
      if (counts[i] * element.size() != bytes[i]) {
        throw comm.fail(
            ErrorClass.TYPE, call, bytes[i] + " bytes were sent, which is no count of " + element);
      }
      total += counts[i];
    }
    if (total > Sizes.LONGEST_ARRAY) {
      throw comm.fail(ErrorClass.COUNT, call, total + " x " + element + " do not fit an array");
    }
    Object array = Array.newInstance(component, (int) total);
    return new Gathered<>((A) array, Blocks.of(new Buf<>(array, 0, total, element), counts));
  }
}
