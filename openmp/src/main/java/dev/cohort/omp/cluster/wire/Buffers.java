package dev.cohort.omp.cluster.wire;

import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/** Keeps a few messages' memory, since new memory for each barrier costs more than its copying. */
final class Buffers {
  private static final int SPARES = 8;
  private static final int SHORTEST = 1 << 14;
  private static final int LONGEST = 1 << 24;

  private final Queue<Out> outgoing = new ArrayBlockingQueue<>(SPARES);
  private final Queue<byte[]> incoming = new ArrayBlockingQueue<>(SPARES);

  /** Returns an empty message. */
  Out out() {
    Out spare = outgoing.poll();
    return spare == null ? new Out() : spare;
  }

  /** Returns at least so many bytes. */
  byte[] bytes(int length) {
    byte[] spare = length < SHORTEST ? null : incoming.poll();
    return spare != null && spare.length >= length ? spare : new byte[length];
  }

  void recycle(Out message) {
    if (message.array().length <= LONGEST) {
      outgoing.offer(message.clear());
    }
  }

  void recycle(In message) {
    if (message.array().length >= SHORTEST && message.array().length <= LONGEST) {
      incoming.offer(message.array());
    }
  }
}
