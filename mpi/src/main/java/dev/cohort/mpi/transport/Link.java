package dev.cohort.mpi.transport;

import dev.cohort.mpi.data.Span;

/**
 * The way to one rank. A frame is a kind from 1 to 127, three numbers that mean something to the
 * layer above, and a payload. Only one thread at a time may use a rank's links.
 */
public interface Link {
  /** What {@link #send} returns when the receiver must first make room. */
  int FULL = -1;

  /** The kind of a {@link #sendWord word}'s frame. */
  int MESSAGE = 1;

  /**
   * The kind whose frames are one stream of bytes. Their numbers are lost, and they may arrive cut
   * in other places. One may take any count of the bytes offered; the next must offer the rest.
   */
  int STREAM = 127;

  /** A frame that takes only a part of the bytes offered arrives with a multiple of this. */
  int GRAIN = 64;

  /** Sends a frame with as many of the bytes as suit. Returns how many, or {@link #FULL}. */
  int send(int kind, int a, long b, long c, Span payload, long position, long bytes);

  /**
   * Sends a {@link #MESSAGE} of a word's low bytes, whose c is their count, if this link has a
   * quick way for that. Otherwise it does nothing and returns false.
   */
  default boolean sendWord(int a, long b, int bytes, long word) {
    return false;
  }

  /** Hints that a frame like the last will soon be sent. */
  default void expectSend() {}

  /**
   * Spends a moment of a wait on making the next frames quicker to send, if they are like the last.
   */
  default void prepare() {}

  /** Makes sure that the receiver will notice the frames sent so far. */
  void flush();

  /**
   * Almost makes sure of that, without waiting for them to leave this core. A flush must follow,
   * unless they are {@link #sendWord words}, and a word sent later on any link has been flushed.
   */
  void flushSoon();

  /** Returns a size up to which a frame takes all the bytes offered. */
  int wholeBytes();

  /**
   * Returns the size below which a frame costs more than the receiver gains by starting early.
   *
   * @param flat whether the payload is only copied, which is quicker than gathering it
   */
  int shortestPiece(boolean flat);

  /** Wakes the receiver even if it expects nothing, because this rank cannot go on without it. */
  void nudge();
}
