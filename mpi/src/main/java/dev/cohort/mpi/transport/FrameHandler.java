package dev.cohort.mpi.transport;

import dev.cohort.mpi.os.RawSocket;
import java.lang.foreign.MemorySegment;

/** Takes the frames of one sender, in the order in which they were sent. */
public interface FrameHandler {
  /** Takes a frame. The payload is valid only until this returns. */
  void onFrame(int kind, int a, long b, long c, MemorySegment payload, long at, int bytes);

  /** Returns whether the next bytes of the {@link Link#STREAM} may be pulled, or cut anywhere. */
  default boolean canPull() {
    return false;
  }

  /** Takes a piece straight from a socket, and returns its size or {@link RawSocket#ENDED}. */
  default int pull(RawSocket socket, int most) {
    throw new UnsupportedOperationException();
  }
}
