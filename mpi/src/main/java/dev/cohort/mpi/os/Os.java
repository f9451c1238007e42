package dev.cohort.mpi.os;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** What the JDK lacks: sleeping on a word that another process can change, and the fastest copy. */
public interface Os {
  /** The implementation that uses the JDK alone. */
  Os PORTABLE = new Portable();

  /** The implementation for this JVM: libc where it is allowed and known, otherwise portable. */
  Os CURRENT = AddressSpace.ALL != null && Linux.isCurrent() ? new Linux() : PORTABLE;

  /** Sleeps while a shared word holds a value, for a time at most. It may return early. */
  void sleep(Mapping memory, long at, int value, long nanos);

  /** Prepares for {@link #fenceAllThreads}, and returns whether the system has it. */
  boolean canFenceAllThreads();

  /** Returns once every thread of this process has passed through a full fence. */
  void fenceAllThreads();

  /** Returns what tells a thread where it runs, and moves it. */
  Scheduler scheduler();

  /** Wakes the thread that sleeps on a shared word, which the caller has just changed. */
  void wake(Mapping memory, long at);

  /**
   * Copies many bytes to a place that is not in this core's cache: from a segment or a primitive
   * array to packed memory if {@code packing}, and otherwise back. Returns false, having done
   * nothing, if it knows no better way than the JDK's.
   */
  boolean stream(
      Object storage, long offset, long bytes, MemorySegment packed, long at, boolean packing);

  /** Returns a connected channel's socket, or null if only the channel can use it. */
  @Nullable RawSocket rawSocket(SocketChannel channel) throws IOException;
}
