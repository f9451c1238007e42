package dev.cohort.mpi.trace;

import java.nio.file.Path;

/**
 * A rank's two files in its job's folder. One has names, each a {@link Label} and its texts. The
 * other is mapped, so it needs no flushing, and has words:
 *
 * <pre>
 * head      the fields below
 * lanes     for each, the call that is under way, if any
 * totals    for each site: calls, time, the longest call, bytes
 * traffic   for each rank and each {@link Traffic}: messages, bytes
 * ring      the latest entries
 * </pre>
 */
final class Layout {
  enum Label {
    HOST,
    SITE,
    COMM,
    LANE
  }

  /** It is 0 until the files are ready. */
  static final int RANKS = 0;

  static final int CAPACITY = 1;

  /** The number of entries that were ever written. */
  static final int COUNT = 2;

  static final int BEGAN = 3;

  /** The lowest rank on this host, whose next three fields are a {@link Clock}. */
  static final int LEADER = 4;

  static final int CLOCK = 5;

  static final int MOST_LANES = 64;
  static final int MOST_SITES = 2560;
  static final int MOST_COMMS = 2048;
  static final int TOTAL_WORDS = 4;

  private static final int HEAD_WORDS = 8;
  private static final int TRAFFIC_KINDS = Traffic.values().length;

  private Layout() {}

  static Path wordsIn(Path folder, int rank) {
    return folder.resolve("trace-" + rank);
  }

  static Path labelsIn(Path folder, int rank) {
    return folder.resolve("labels-" + rank);
  }

  static int lane(int lane) {
    return HEAD_WORDS + lane * Entry.WORDS;
  }

  static int totals(int site) {
    return lane(MOST_LANES) + site * TOTAL_WORDS;
  }

  static int traffic(int rank, Traffic kind) {
    return totals(MOST_SITES) + 2 * (rank * TRAFFIC_KINDS + kind.ordinal());
  }

  static int ring(int ranks, long slot) {
    return traffic(ranks, Traffic.MESSAGE) + (int) slot * Entry.WORDS;
  }
}
