package dev.cohort.mpi.engine;

/** A context and a tag in one word, which with the sender decide what a message matches. */
public final class Envelope {
  /** The wildcard, as a tag or as a peer's index. */
  public static final int ANY = -1;

  /** The index of the null process. Operations with it complete at once, and move nothing. */
  public static final int NOBODY = -2;

  private Envelope() {}

  public static long of(int context, int tag) {
    return (long) context << 32 | Integer.toUnsignedLong(tag);
  }

  static int context(long envelope) {
    return (int) (envelope >>> 32);
  }

  /** Returns the id that all lanes of the envelope's communicator share. */
  static int communicator(long envelope) {
    return context(envelope) & -Context.IDS;
  }

  static boolean isCollective(long envelope) {
    return (context(envelope) & 1) != 0;
  }

  static int tag(long envelope) {
    return (int) envelope;
  }

  static long withAnyTag(long envelope) {
    return of(context(envelope), ANY);
  }
}
