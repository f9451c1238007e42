package dev.cohort.mpi.data;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Memory from a shared heap, with a scope of its own. Each open {@link Span} on any part of it pins
 * it, so that it cannot be freed under an operation.
 */
public final class Block {
  private static final int RETIRED = Integer.MIN_VALUE;

  /** Static, because a segment is all that a call has, and memory belongs to the process. */
  private static final Map<MemorySegment.Scope, Block> BY_SCOPE = new ConcurrentHashMap<>();

  public final MemorySegment segment;

  /** The heap that made this, and its name there. */
  public final Object heap;

  public final long name;

  private final AtomicInteger pins = new AtomicInteger();

  public Block(MemorySegment segment, Object heap, long name) {
    this.segment = segment;
    this.heap = heap;
    this.name = name;
    BY_SCOPE.put(segment.scope(), this);
  }

  /** Returns the block of which a segment is a part, if any. */
  public static @Nullable Block of(MemorySegment segment) {
    return BY_SCOPE.get(segment.scope());
  }

  void pin() {
    if (pins.getAndIncrement() < 0) {
      throw new MpiException(ErrorClass.BUFFER, "the buffer has been freed");
    }
  }

  void unpin() {
    pins.getAndDecrement();
  }

  /** Refuses all later operations. Returns false, and does nothing, if one is pending. */
  public boolean tryRetire() {
    if (!pins.compareAndSet(0, RETIRED)) return false;
    forget();
    return true;
  }

  /** Lets go of this, whatever is pending. */
  public void forget() {
    BY_SCOPE.remove(segment.scope());
  }
}
