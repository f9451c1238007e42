package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The buffers that {@link MPI} has allocated. A datatype with negative displacements reaches from a
 * slice back into the whole, of which the slice itself tells nothing.
 */
final class DirectBuffers {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final ConcurrentSkipListMap<Long, WeakReference<ByteBuffer>> BY_ADDRESS =
      new ConcurrentSkipListMap<>();

  private DirectBuffers() {}

  static ByteBuffer allocate(int bytes) {
    ByteBuffer buffer = ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    long address = MemorySegment.ofBuffer(buffer).address();
    var entry = new WeakReference<>(buffer);
    BY_ADDRESS.put(address, entry);
    CLEANER.register(buffer, () -> BY_ADDRESS.remove(address, entry));
    return buffer;
  }

  /** Returns the allocation that holds some memory, or that memory if there is none. */
  static MemorySegment around(MemorySegment part) {
    var entry = BY_ADDRESS.floorEntry(part.address());
    ByteBuffer whole = entry == null || !part.isNative() ? null : entry.getValue().get();
    if (whole == null) {
      return part;
    }
    MemorySegment all = MemorySegment.ofBuffer(whole.duplicate().clear());
    if (part.address() + part.byteSize() > all.address() + all.byteSize()) {
      return part;
    }
    return part.isReadOnly() ? all.asReadOnly() : all;
  }
}
