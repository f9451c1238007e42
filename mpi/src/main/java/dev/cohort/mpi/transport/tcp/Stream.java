package dev.cohort.mpi.transport.tcp;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** One direction of a connection: the bytes between its socket and its frames. */
abstract class Stream {
  private static final int FIRST_BYTES = 4096;

  /** Two views of the same memory, which grows with the frames. */
  ByteBuffer buffer = ByteBuffer.allocateDirect(FIRST_BYTES);

  MemorySegment memory = MemorySegment.ofBuffer(buffer);

  /** The bytes from the start to the end are waiting. */
  int start;

  int end;

  /** Makes the memory hold so many bytes from the start on. */
  final void makeRoom(int bytes) {
    if (start + bytes <= buffer.capacity()) {
      return;
    }
    MemorySegment old = memory;
    if (bytes > buffer.capacity()) {
      // Something over a power of two, since payloads often are one.
      int capacity = 2 * Integer.highestOneBit(Math.max(bytes - FIRST_BYTES, FIRST_BYTES) - 1);
      buffer = ByteBuffer.allocateDirect(capacity + FIRST_BYTES);
      memory = MemorySegment.ofBuffer(buffer);
    }
    MemorySegment.copy(old, start, memory, 0, end - start);
    end -= start;
    start = 0;
  }

  /** Drops waiting bytes. */
  final void advance(int bytes) {
    start += bytes;
    if (start == end) {
      start = 0;
      end = 0;
    }
  }
}
