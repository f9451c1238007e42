package dev.cohort.mpi.transport.shm;

import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.os.Vendor;
import dev.cohort.mpi.transport.Doorbell;

/**
 * One end of a ring of frames with one writer and one reader. A frame with up to 8 bytes takes one
 * slot of half a cache line, which is then all that moves between the cores. A longer one ends with
 * a line, so that the next spans no more lines than it must.
 *
 * <pre>
 * | mark: kind, in bulk?, bytes, a | b | c | the payload, or its chunk's offset in the file |
 * 0                                8   16  24
 * </pre>
 *
 * <p>The writer zeroes the next frame's mark and then releases this frame's, so the reader, which
 * acquires marks, never takes old bytes for a frame. The reader releases its position as the head
 * only now and then, and the writer reads the head only when it seems to lack room.
 */
abstract class Lane {
  static final int SLOT = Layout.LINE / 2;
  static final int B = 8;
  static final int C = 16;
  static final int PAYLOAD = 24;

  /** The mark that sends the reader back to the ring's start. It has no kind. */
  static final long WRAP = 1L << 32;

  /** Polling more than this holds up the writer for longer than it saves: on Intel, at once. */
  static final int LONGEST_WATCHED = (Vendor.IS_AMD ? 10 : 1) * Layout.LINE;

  private static final int KIND_MASK = 0x7f;
  private static final int IN_BULK = 0x80;

  final Mapping memory;
  final long head;
  final long ring;
  final int ringBytes;

  /** The doorbell of the rank at the other end. */
  final Doorbell peer;

  /** The bytes that this end has passed since the lane was opened. */
  long position;

  Lane(Mapping memory, Layout layout, long lane, int peer) {
    this.memory = memory;
    this.head = memory.origin() + lane;
    this.ring = head + Layout.APART;
    this.ringBytes = layout.ringBytes;
    this.peer = new Doorbell(memory, memory.origin() + layout.doorbell(peer));
  }

  final long at(long position) {
    return ring + (position & (ringBytes - 1));
  }

  final int bytesToEnd() {
    return ringBytes - (int) (position & (ringBytes - 1));
  }

  /** Returns where the next frame starts. */
  static long after(long start, int payloadBytes) {
    int unit = payloadBytes <= Long.BYTES ? SLOT : Layout.LINE;
    return (start + PAYLOAD + payloadBytes + unit - 1) & -unit;
  }

  static long mark(int kind, boolean inBulk, int bytes, int a) {
    return (long) a << 32 | (long) bytes << 8 | (inBulk ? IN_BULK : 0) | kind;
  }

  static int kind(long mark) {
    return (int) mark & KIND_MASK;
  }

  static boolean inBulk(long mark) {
    return (mark & IN_BULK) != 0;
  }

  static int bytes(long mark) {
    return (int) mark >>> 8;
  }

  static int a(long mark) {
    return (int) (mark >>> 32);
  }
}
