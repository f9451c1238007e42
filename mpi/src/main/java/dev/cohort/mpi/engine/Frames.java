package dev.cohort.mpi.engine;

import dev.cohort.mpi.transport.Link;

/**
 * The protocol between two engines. A short message goes at once, if the sender has credit for it.
 * Any other sends only its envelope, and the payload follows when a receive has matched it.
 *
 * <pre>
 * kind       a          b         c             payload
 * EAGER      signature  envelope  length        the first piece
 * MORE                                          the next piece of the last EAGER
 * OFFER      signature  envelope  length        the sender's ticket; its block and offset, if any
 * ACCEPT     ticket     1 or 0    bytes wanted  (1 asks for them {@link Backwards})
 * DATA                                          the next piece of the oldest unfinished ACCEPT
 * RETRACT    ticket
 * RETRACTED  ticket
 * CREDIT                          bytes
 * SHARE      ticket     block     offset        (the receive buffer, for a {@link SingleCopy})
 * COPIED     ticket               bytes
 * GOODBYE                                       (the last frame to a rank of another job)
 * </pre>
 */
final class Frames {
  static final int EAGER = Link.MESSAGE;
  static final int MORE = 2;
  static final int OFFER = 3;
  static final int ACCEPT = 4;
  static final int DATA = Link.STREAM;
  static final int RETRACT = 6;
  static final int RETRACTED = 7;
  static final int CREDIT = 8;
  static final int SHARE = 9;
  static final int COPIED = 10;
  static final int GOODBYE = 11;

  /** Beyond this length, the handshake costs less than the risk of an extra copy. */
  static final int LONGEST_EAGER = 128 << 10;

  /** The ticket of a message that needs none. */
  static final int NO_TICKET = -1;

  private static final int BOOKKEEPING_BYTES = 128;

  private Frames() {}

  /** Returns the credit that an eager message takes until it is received. */
  static long cost(long bytes) {
    return bytes + BOOKKEEPING_BYTES;
  }

  /** Returns each sender's credit, such that all the ranks of a job cannot fill a heap. */
  static long creditWindow(int ranks) {
    long budget = Math.min(Runtime.getRuntime().maxMemory() / 16, 32 << 20);
    return Math.max(budget / ranks, 64 << 10);
  }
}
