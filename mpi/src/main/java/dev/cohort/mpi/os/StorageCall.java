package dev.cohort.mpi.os;

import static java.lang.invoke.MethodType.methodType;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * A call to libc whose second argument, a pointer, is given as a segment or an array of numbers and
 * an offset. There is a handle for each kind of storage. The JIT compiles each by itself and whole,
 * which is what lets it remove the segments that wrap an array.
 */
final class StorageCall extends ClassValue<MethodHandle> {
  private final MethodHandle call;

  StorageCall(MethodHandle call) {
    this.call = call;
  }

  @Override
  protected MethodHandle computeValue(Class<?> storage) {
    try {
      MethodHandle whole = MethodHandles.collectArguments(call, 1, slice(storage));
      return whole.asType(whole.type().changeParameterType(1, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static MethodHandle slice(Class<?> storage) throws ReflectiveOperationException {
    Class<?> segment = MemorySegment.class;
    var lookup = MethodHandles.publicLookup();
    // With no length, since the exception handler in that check would make the segment escape.
    MethodHandle slice = lookup.findVirtual(segment, "asSlice", methodType(segment, long.class));
    if (!storage.isArray()) {
      return slice;
    }
    MethodHandle wrap = lookup.findStatic(segment, "ofArray", methodType(segment, storage));
    return MethodHandles.filterArguments(slice, 0, wrap);
  }
}
