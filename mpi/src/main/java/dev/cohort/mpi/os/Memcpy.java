package dev.cohort.mpi.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.invoke.MethodType.methodType;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * libc's copy. On x86 it uses a string instruction that takes whole cache lines without reading
 * them first, which between distant cores is over twice as fast as the JVM's own copy.
 */
final class Memcpy {
  private static final StorageCall PACK = new StorageCall(link(JAVA_LONG, ADDRESS));

  private Memcpy() {}

  /**
   * Copies a range, which the caller has checked, from a segment or an array of numbers to an
   * address if {@code packing}, and otherwise back.
   */
  static void copy(Object storage, long offset, long address, long bytes, boolean packing) {
    try {
      (packing ? PACK : Back.UNPACK)
          .get(storage.getClass())
          .invokeExact(address, storage, offset, bytes);
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }

  private static MethodHandle link(MemoryLayout to, MemoryLayout from) {
    return Linux.link(
        "memcpy", FunctionDescriptor.ofVoid(to, from, JAVA_LONG), Linker.Option.critical(true));
  }

  /** Only long messages need this, so others are spared linking it. */
  private static final class Back {
    static final StorageCall UNPACK =
        new StorageCall(
            MethodHandles.permuteArguments(
                link(ADDRESS, JAVA_LONG),
                methodType(void.class, long.class, MemorySegment.class, long.class),
                1,
                0,
                2));
  }
}
