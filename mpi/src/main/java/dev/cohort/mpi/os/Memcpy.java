package dev.cohort.mpi.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/**
 * libc's copy. On x86 it uses a string instruction that takes whole cache lines without reading
 * them first, which between distant cores is over twice as fast as the JVM's own copy.
 */
final class Memcpy {
  private static final StorageCall FROM =
      new StorageCall(
          Linux.link(
              "memcpy",
              FunctionDescriptor.ofVoid(JAVA_LONG, ADDRESS, JAVA_LONG),
              Linker.Option.critical(true)));

  private Memcpy() {}

  /** Copies a range, which the caller has checked, from a segment or an array of numbers. */
  static void copy(Object from, long at, long address, long bytes) {
    try {
      FROM.get(from.getClass()).invokeExact(address, from, at, bytes);
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }
}
