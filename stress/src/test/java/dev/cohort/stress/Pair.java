package dev.cohort.stress;

import dev.cohort.mpi.data.Span;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Doorbell;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Link;
import dev.cohort.mpi.transport.shm.SharedMemory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A sender and a receiver on the real transport, with numbered frames. Pairs pass from one trial to
 * the next, so the races fall on every part of the ring and on reused chunks.
 */
final class Pair implements FrameHandler {
  /** Payloads, in longs, that take one slot, several slots, and a chunk. */
  static final int[] LENGTHS = {1, 5, 6, 40, 1025};

  static final int CHUNK = 1025;

  private static final Queue<Pair> IDLE = new ConcurrentLinkedQueue<>();

  private final SharedMemory sender;
  private final SharedMemory receiver;
  private final Link link;
  private final long[] values = new long[CHUNK];
  private final Span span = new Span();

  long sent;
  long received;
  boolean torn;

  private Pair() {
    try {
      Path file = Files.createTempFile("cohort-stress", null);
      List<Address> both = List.of(new Address("stress", 0), new Address("stress", 1));
      sender = new SharedMemory(file, both.get(0), both);
      receiver = new SharedMemory(file, both.get(1), both);
      Files.delete(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    link = sender.connect(new Address("stress", 1));
    span.wrap(MemorySegment.ofArray(values), 0, 8L * CHUNK);
  }

  static Pair take() {
    Pair pair = IDLE.poll();
    return pair == null ? new Pair() : pair;
  }

  void give() {
    IDLE.add(this);
  }

  Doorbell senderBell() {
    return sender.doorbell();
  }

  Doorbell receiverBell() {
    return receiver.doorbell();
  }

  /** Returns whether there was room. */
  boolean send(int length) {
    long number = sent + 1;
    Arrays.fill(values, 0, length, number);
    if (link.send(1, length, number, ~number, span, 0, 8L * length) == Link.FULL) {
      return false;
    }
    link.flush();
    sent = number;
    return true;
  }

  boolean poll() {
    return receiver.poll((_, _) -> this);
  }

  @Override
  public void onFrame(int kind, int a, long b, long c, MemorySegment payload, long at, int bytes) {
    long number = ++received;
    torn |= kind != 1 || b != number || c != ~number || bytes != 8 * a;
    for (int i = 0; i < bytes; i += 8) {
      torn |= payload.get(ValueLayout.JAVA_LONG, at + i) != number;
    }
  }
}
