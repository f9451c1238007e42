package dev.cohort.mpi.io;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Native working memory that grows as needed, and that the collector reclaims. */
final class Scratch {
  private MemorySegment memory = MemorySegment.NULL;

  /** Returns memory of at least some size, with arbitrary contents. */
  MemorySegment reserve(long bytes) {
    if (memory.byteSize() < bytes) {
      long size = Math.max(bytes, memory.byteSize() * 3 / 2);
      memory = MemorySegment.NULL; // The collector may need it to make room.
      try {
        memory = Arena.ofAuto().allocate(size, 64);
      } catch (OutOfMemoryError e) {
        throw new MpiException(
            ErrorClass.NO_MEM, "no memory for a buffer of " + size + " bytes", e);
      }
    }
    return memory;
  }

  /** Returns a part of what has been reserved. */
  ByteBuffer slice(long at, long bytes) {
    return memory.asSlice(at, bytes).asByteBuffer();
  }
}
