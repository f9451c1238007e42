package dev.cohort.mpi;

import dev.cohort.mpi.heap.Heap;
import dev.cohort.mpi.transport.Address;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.function.Supplier;

/**
 * Memory that the ranks of a host can reach in each other. A long message between two such buffers
 * is copied once, by both ranks together. No call here is collective, and any thread may make it.
 *
 * <p>A block starts as zeros, at a multiple of 64 bytes. Once a rank has freed it, or has ended,
 * that rank's accesses throw {@link IllegalStateException}.
 */
public final class SharedHeap {
  private final Comm comm;
  private final Heap heap;

  SharedHeap(Comm comm) {
    this.comm = comm;
    heap = comm.owner.heap;
  }

  /** Returns a block that is private to this rank: {@code MPI_Alloc_mem}. */
  public MemorySegment allocate(long bytes) {
    return call("allocate", () -> heap.allocate(bytes, new BitSet()).segment);
  }

  /** Returns a block that the ranks of a group, all of this host, may {@link #attach}. */
  public MemorySegment allocate(long bytes, Group group) {
    return call("allocate", () -> heap.allocate(bytes, members(comm.owner, group)).segment);
  }

  /** Returns a block that all the job's ranks on this host may {@link #attach}. */
  public MemorySegment allocateForHost(long bytes) {
    return call(
        "allocateForHost", () -> heap.allocateForHost(bytes, comm.owner.world.size()).segment);
  }

  /** Returns the number by which other ranks attach a shared block. Send it as any other. */
  public long handle(MemorySegment block) {
    return call("handle", () -> heap.handle(block));
  }

  /** Returns the shared block that has a handle. Some rank must not yet have freed it. */
  public MemorySegment attach(long handle) {
    return call("attach", () -> heap.attach(handle).segment);
  }

  /**
   * Frees a block that this rank has allocated or attached: {@code MPI_Free_mem}. Its memory lasts
   * until every rank that has it has freed it.
   *
   * @throws MpiException if an operation or a window uses the block, which then stays as it is
   */
  public void free(MemorySegment block) {
    try {
      heap.free(block);
    } catch (MpiException e) {
      throw comm.raise("free", e);
    }
  }

  private static BitSet members(Rank owner, Group group) {
    group.requireMadeBy(owner);
    var members = new BitSet();
    members.set(owner.world.rank());
    for (int rank = 0; rank < group.size(); rank++) {
      int peer = group.members.peer(rank);
      if (!owner.engine.sharesHeap(peer)) {
        throw new MpiException(
            ErrorClass.RMA_SHARED, "rank " + rank + " of the group shares no memory with this one");
      }
      Address address = owner.engine.addressOf(peer);
      members.set(address.rank());
    }
    return members;
  }

  private <T> T call(String name, Supplier<T> body) {
    try {
      return body.get();
    } catch (MpiException e) {
      throw comm.raise(name, e);
    }
  }
}
