package dev.cohort.mpi.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Calls Linux's libc. Linking a call takes tens of milliseconds, so each waits for its first use.
 */
final class Linux implements Os {
  private static final long FUTEX_WAIT = 0;
  private static final long FUTEX_WAKE = 1;
  private static final long MEMBARRIER_PRIVATE_EXPEDITED = 8;
  private static final long MEMBARRIER_REGISTER = 16;

  record Numbers(long futex, long membarrier, long getcpu, long setAffinity, long getAffinity) {}

  static final Numbers SYSTEM_CALLS =
      switch (System.getProperty("os.arch")) {
        case "amd64" -> new Numbers(202, 324, 309, 203, 204);
        case "aarch64", "riscv64" -> new Numbers(98, 283, 168, 122, 123);
        case "ppc64le" -> new Numbers(221, 365, 302, 222, 223);
        default -> new Numbers(0, 0, 0, 0, 0);
      };

  static boolean isCurrent() {
    return System.getProperty("os.name").equals("Linux") && SYSTEM_CALLS.futex != 0;
  }

  @Override
  public boolean canFenceAllThreads() {
    return syscall(SYSTEM_CALLS.membarrier, MEMBARRIER_REGISTER, 0, 0, 0) == 0;
  }

  @Override
  public void fenceAllThreads() {
    if (syscall(SYSTEM_CALLS.membarrier, MEMBARRIER_PRIVATE_EXPEDITED, 0, 0, 0) != 0) {
      throw new IllegalStateException("membarrier failed");
    }
  }

  @Override
  public void sleep(Mapping memory, long at, int value, long nanos) {
    MemorySegment timeout = scratch();
    timeout.set(JAVA_LONG, 0, nanos / 1_000_000_000);
    timeout.set(JAVA_LONG, 8, nanos % 1_000_000_000);
    futex(at, FUTEX_WAIT, value, timeout.address());
  }

  @Override
  public Scheduler scheduler() {
    return new LinuxScheduler();
  }

  @Override
  public void wake(Mapping memory, long at) {
    futex(at, FUTEX_WAKE, 1, 0);
  }

  @Override
  public boolean stream(
      Object storage, long offset, long bytes, MemorySegment packed, long at, boolean packing) {
    // A segment may map a file on a full disk, where only the JVM's own copy survives a store.
    boolean intoSegment = !packing && storage instanceof MemorySegment;
    if (intoSegment || storage instanceof boolean[] || !packed.isNative()) {
      return false;
    }
    Memcpy.copy(storage, offset, packed.address() + at, bytes, packing);
    return true;
  }

  @Override
  public @Nullable RawSocket rawSocket(SocketChannel channel) throws IOException {
    return RawSocket.of(channel);
  }

  /** Every failure (a changed word, a timeout, a signal) means "look again" to the callers. */
  private static void futex(long address, long operation, long value, long timeout) {
    syscall(SYSTEM_CALLS.futex, address, operation, value, timeout);
  }

  /**
   * Returns this thread's room for a system call's argument. It holds a mask of 1024 processors; a
   * system with more refuses to fill it, and then no thread moves.
   */
  static MemorySegment scratch() {
    return Syscall.SCRATCH.get();
  }

  static long syscall(long number, long a, long b, long c, long d) {
    try {
      return (long) Syscall.CALL.invokeExact(number, a, b, c, d);
    } catch (Throwable e) {
      throw Outline.rethrow(e);
    }
  }

  @SuppressWarnings("restricted")
  static MethodHandle link(String name, FunctionDescriptor type, Linker.Option option) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type, option);
  }

  private static final class Syscall {
    static final MethodHandle CALL =
        link(
            "syscall",
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.firstVariadicArg(1));
    static final ThreadLocal<MemorySegment> SCRATCH =
        ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(JAVA_LONG, 16));
  }
}
