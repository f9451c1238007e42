package dev.cohort.bench;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;

/** A rank's two buffers, and what an application would do with them. */
final class Payload {
  static final int POOL = (64 << 20) / Elements.SIZE;
  static final int WINDOW = 64;

  Elements sent = new Elements.Doubles(new double[0]);
  Elements received = sent;

  /** Elements per message in the current row. */
  int count;

  /** Whether {@link #produce} and {@link #consume} do anything. */
  boolean touching;

  /** Iterations so far in the current row. */
  long step;

  /** Keeps the JIT from dropping {@link #consume}. */
  long sink;

  private final Comm world;

  Payload(Comm world) {
    this.world = world;
  }

  /** Small integers, so that sums are exact. */
  static long pattern(int owner, long i) {
    return Elements.narrow(1 + owner * 100003L + i % 65521);
  }

  void reset(int count) {
    this.count = count;
    step = 0;
    touching = false;
    if (sent.buf().count() == 0) {
      sent = Elements.allocate(world, POOL);
      received = Elements.allocate(world, POOL);
    }
    for (int i = 0; i < POOL; i++) {
      sent.set(i, pattern(world.rank(), i));
    }
    received.fill(0, POOL, 0);
  }

  /** Returns how many messages of a window get buffers of their own. */
  int slots() {
    return Math.min(POOL / Math.max(count, 1), WINDOW);
  }

  /** Writes some messages' worth of the send buffer, and returns them. */
  Buf<Object> produce(int first, int messages) {
    if (touching) {
      sent.fill(first * count, (first + messages) * count, step);
    }
    return Payload.<Object>any(sent.buf()).slice((long) first * count, (long) messages * count);
  }

  /** Returns room for some messages. */
  Buf<Object> room(int first, int messages) {
    return Payload.<Object>any(received.buf()).slice((long) first * count, (long) messages * count);
  }

  @SuppressWarnings("unchecked") // All buffers of a run have one type.
  static <A> Buf<A> any(Buf<?> buf) {
    return (Buf<A>) buf;
  }

  /** Reads some messages' worth of the receive buffer. */
  void consume(int first, int messages) {
    if (touching) {
      sink = received.fold(first * count, (first + messages) * count);
    }
  }

  /** Returns whether a range of the receive buffer holds a range of a rank's pattern. */
  boolean holds(int at, int length, int owner, long first) {
    for (int i = 0; i < length; i++) {
      if (received.get(at + i) != pattern(owner, first + i)) {
        return false;
      }
    }
    return true;
  }
}
