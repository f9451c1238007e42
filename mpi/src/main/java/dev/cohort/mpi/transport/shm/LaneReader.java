package dev.cohort.mpi.transport.shm;

import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Source;
import dev.cohort.mpi.transport.Transport.Acceptor;
import java.lang.foreign.MemorySegment;

/**
 * The receiving end of a lane. What follows a poll's success has methods of its own, since among so
 * many polls in vain the JIT would take it for cold, and inline nothing.
 */
final class LaneReader extends Lane implements Source {
  private final FrameHandler handler;
  private long released;

  /** Whether the frame that was last looked at has its payload in a chunk. */
  private boolean inBulk;

  /** How much of the ring a poll reads: the next frame is likely as long as the last. */
  private int watched;

  @SuppressWarnings("UnusedVariable") // The JIT drops a load whose value goes nowhere.
  private long fetched;

  LaneReader(
      Mapping memory, Layout layout, int sender, int receiver, Address address, Acceptor acceptor) {
    super(memory, layout, layout.lane(sender, receiver), sender);
    handler = acceptor.accept(address, this);
  }

  /** Delivers the next frame, and returns whether there was one. */
  boolean poll() {
    long mark = nextMark();
    if (mark != 0) {
      deliver(mark);
    }
    return mark != 0;
  }

  private void deliver(long mark) {
    long frame = at(position);
    int bytes = bytes(mark);
    inBulk = inBulk(mark);
    long b = memory.get(frame + B);
    long c = memory.get(frame + C);
    handler.onFrame(kind(mark), a(mark), b, c, memory.segment(), payload(), bytes);
    skip(bytes);
  }

  @Override
  public int peek(int kind, int a, long b) {
    long mark = nextMark();
    return mark == 0 ? NOTHING : compare(mark, kind, a, b);
  }

  private int compare(long mark, int kind, int a, long b) {
    long frame = at(position);
    int bytes = bytes(mark);
    inBulk = inBulk(mark);
    boolean expected =
        mark == mark(kind, inBulk, bytes, a)
            && memory.get(frame + B) == b
            && memory.get(frame + C) == bytes;
    return expected ? bytes : OTHER;
  }

  @Override
  public MemorySegment segment() {
    return memory.segment();
  }

  @Override
  public long payload() {
    return inBulk ? memory.origin() + word() : at(position) + PAYLOAD;
  }

  @Override
  public long word() {
    return memory.get(at(position) + PAYLOAD);
  }

  @Override
  public void skip(int bytes) {
    int length = (int) (after(position, inBulk ? 0 : bytes) - position);
    watched = length <= LONGEST_WATCHED ? length : 0;
    position += length;
    // A writer that lacks room waits for a chunk or for over half the ring, so it hears of both.
    if (inBulk || position - released >= ringBytes / 4) {
      release();
    }
  }

  @Override
  public void fetchAhead(int frames) {
    fetch(frames * SLOT);
  }

  @Override
  public void fetchNext() {
    fetched += memory.get(at(position));
  }

  /** These cache misses overlap, where they would otherwise come one after another. */
  private void fetch(int bytes) {
    for (int ahead = Layout.LINE; ahead < bytes; ahead += Layout.LINE) {
      fetched += memory.get(at(position + ahead));
    }
  }

  private long nextMark() {
    if (watched > Layout.LINE) {
      fetch(watched);
    }
    long mark = memory.getAcquire(at(position));
    if (mark == WRAP) {
      position += bytesToEnd();
      return memory.getAcquire(ring);
    }
    return mark;
  }

  private void release() {
    released = position;
    memory.setRelease(head, position);
    peer.announce();
  }
}
