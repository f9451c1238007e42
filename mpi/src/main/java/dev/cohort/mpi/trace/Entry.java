package dev.cohort.mpi.trace;

import java.nio.LongBuffer;

/** What a rank records, in {@value #WORDS} words. Times are its own {@code System.nanoTime()}. */
public sealed interface Entry {
  int WORDS = 5;

  /** Returns the words. The last is never 0, and its low two bits tell the type. */
  long[] words();

  /** Reads the entry at an index. */
  static Entry at(LongBuffer words, int at) {
    long time = words.get(at);
    long second = words.get(at + 1);
    long bytes = words.get(at + 2);
    int peer = (int) (words.get(at + 3) >> 32);
    int tag = (int) words.get(at + 3);
    long rest = words.get(at + 4);
    int kind = (int) (rest >> 2 & 0xff);
    return switch ((int) rest & 3) {
      case 1 -> {
        var details = new Details((int) rest >> 10 & 0x7ff, peer, tag, bytes);
        yield new Call(time, second, kind, (int) (rest >> 21) & 0xfff, details, (int) (rest >> 33));
      }
      case 2 -> new Sent(time, peer, second, Traffic.values()[kind], tag, bytes);
      default -> new Received(time, peer, second);
    };
  }

  private static long pair(int high, int low) {
    return (long) high << 32 | Integer.toUnsignedLong(low);
  }

  /**
   * A call's arguments.
   *
   * @param comm the index of its communicator's name
   */
  record Details(int comm, int peer, int tag, long bytes) {}

  /**
   * A call, or a run of polls.
   *
   * @param lane differs between calls that overlap
   * @param site the index of its site
   */
  record Call(long start, long end, int lane, int site, Details details, int repeats)
      implements Entry {
    static final int MOST_REPEATS = (1 << 30) - 1;

    @Override
    public long[] words() {
      long rest = (long) repeats << 33 | (long) site << 21 | details.comm << 10 | lane << 2 | 1;
      return new long[] {start, end, details.bytes, pair(details.peer, details.tag), rest};
    }
  }

  /**
   * A message that has left.
   *
   * @param number rises with each message to the same rank
   */
  record Sent(long time, int rank, long number, Traffic kind, int tag, long bytes)
      implements Entry {
    @Override
    public long[] words() {
      return new long[] {time, number, bytes, pair(rank, tag), kind.ordinal() << 2 | 2};
    }
  }

  /** A message that has met its receive. */
  record Received(long time, int rank, long number) implements Entry {
    @Override
    public long[] words() {
      return new long[] {time, number, 0, pair(rank, 0), 3};
    }
  }
}
