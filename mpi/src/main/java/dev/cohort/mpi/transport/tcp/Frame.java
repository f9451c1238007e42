package dev.cohort.mpi.transport.tcp;

import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * How a frame lies in a connection's stream. Numbers are little-endian.
 *
 * <pre>
 * | kind, and the payload's size above its 8 bits | a | b | c | payload, padded to 8 bytes |
 * 0                                               4   8   16  24
 * </pre>
 */
final class Frame {
  static final ValueLayout.OfInt INT =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  static final ValueLayout.OfLong LONG =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  static final int A = 4;
  static final int B = 8;
  static final int C = 16;
  static final int PAYLOAD = 24;

  /** The kind of a sender's last frame, which tells its end from its death. */
  static final int GOODBYE = 0;

  /** The longest payload that the receiver must hold whole. */
  static final int LONGEST_PAYLOAD = 128 << 10;

  /** The longest of the stream, which is taken as it comes if it needs no padding. */
  static final int LONGEST_STREAMED = 8 << 20;

  private Frame() {}

  static int mark(int kind, int bytes) {
    return bytes << Byte.SIZE | kind;
  }

  static int kind(int mark) {
    return mark & 0xff;
  }

  static int bytes(int mark) {
    return mark >>> Byte.SIZE;
  }

  static int length(int payloadBytes) {
    return (PAYLOAD + payloadBytes + Long.BYTES - 1) & -Long.BYTES;
  }
}
