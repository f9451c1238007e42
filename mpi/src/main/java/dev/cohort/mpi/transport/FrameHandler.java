package dev.cohort.mpi.transport;

import dev.cohort.mpi.os.RawSocket;
import java.lang.foreign.MemorySegment;

/** Takes the frames of one sender, in the order in which they were sent. */
public interface FrameHandler {
  /** Takes a frame. The payload is valid only until this returns. */
  void onFrame(int kind, int a, long b, long c, MemorySegment payload, long at, int bytes);

  /**
   * Returns the kind whose next frame's payload is best {@linkplain #pull pulled}, or 0. Such a
   * frame may come without its numbers, and in pieces of any size, each pulled or given to {@link
   * #onFrame}.
   */
  default int pulledKind() {
    return 0;
  }

  /** Takes a piece straight from a socket, and returns its size or {@link RawSocket#ENDED}. */
  default int pull(RawSocket socket, int most) {
    throw new UnsupportedOperationException();
  }
}
