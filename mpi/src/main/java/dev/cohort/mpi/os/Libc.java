package dev.cohort.mpi.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The calls that a process makes as it starts, and for which the JDK has no stand-in: inherited
 * descriptors, and affinity. None is in a hurry.
 */
public final class Libc {
  private static final int EINTR = 4;
  private static final int ESRCH = 3;
  private static final int READ_BYTES = 4096;
  private static final Map<String, MethodHandle> LINKED = new ConcurrentHashMap<>();
  private static final FunctionDescriptor TRANSFER =
      FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG);

  private Libc() {}

  /** Waits for at least one byte from a descriptor. */
  public static byte[] read(int descriptor) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(READ_BYTES);
      long count = number("read", TRANSFER, descriptor, buffer, buffer.byteSize());
      if (count <= 0) {
        throw new EOFException("descriptor " + descriptor + " is closed");
      }
      return buffer.asSlice(0, count).toArray(JAVA_BYTE);
    }
  }

  /** Writes bytes to a descriptor, in one call if it takes them. */
  public static void write(int descriptor, byte[] bytes) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment rest = arena.allocateFrom(JAVA_BYTE, bytes);
      while (rest.byteSize() > 0) {
        long count = number("write", TRANSFER, descriptor, rest, rest.byteSize());
        if (count < 0) {
          throw new IOException("cannot write to descriptor " + descriptor + ": errno " + -count);
        }
        rest = rest.asSlice(count);
      }
    }
  }

  /**
   * Starts a shell command, and returns the descriptor of its standard input. Unlike a {@link
   * Process}, it inherits this process's other descriptors.
   */
  public static int pipeTo(String command) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      FunctionDescriptor popen = FunctionDescriptor.of(ADDRESS, ADDRESS, ADDRESS);
      MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
      Object pipe =
          call("popen", popen, errno, arena.allocateFrom(command), arena.allocateFrom("w"));
      if (pipe.equals(MemorySegment.NULL)) {
        throw new IOException("cannot start a shell: errno " + errno.get(JAVA_INT, 0));
      }
      return (int) number("fileno", FunctionDescriptor.of(JAVA_INT, ADDRESS), pipe);
    }
  }

  /** Keeps a thread, and those that it starts, to some processors. The thread may have ended. */
  public static void setAffinity(int thread, BitSet processors) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocateFrom(JAVA_LONG, processors.toLongArray());
      FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS);
      long result = number("sched_setaffinity", type, thread, mask.byteSize(), mask);
      if (result < 0 && result != -ESRCH) {
        throw new IOException("cannot bind to the processors " + processors + ": errno " + -result);
      }
    }
  }

  /** Returns a function's result, or its error number negated. */
  private static long number(String name, FunctionDescriptor type, Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
      long result;
      do {
        result = ((Number) call(name, type, errno, arguments)).longValue();
      } while (result < 0 && errno.get(JAVA_INT, 0) == EINTR);
      return result < 0 ? -errno.get(JAVA_INT, 0) : result;
    }
  }

  private static Object call(
      String name, FunctionDescriptor type, MemorySegment errno, Object... arguments) {
    MethodHandle function =
        LINKED.computeIfAbsent(
            name, _ -> Linux.link(name, type, Linker.Option.captureCallState("errno")));
    Object[] all = Arrays.copyOf(new Object[] {errno}, 1 + arguments.length);
    System.arraycopy(arguments, 0, all, 1, arguments.length);
    try {
      return function.invokeWithArguments(all);
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }
}
