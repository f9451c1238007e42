package dev.cohort.mpi.io;

import dev.cohort.mpi.io.Hints.Buffering;
import java.util.Arrays;
import java.util.Comparator;

/** Makes collective accesses: in two phases where that pays, and otherwise each rank its own. */
public final class Collective {
  /** A run of this many bytes is worth a system call of its own. */
  private static final int LONG_RUN = 64 << 10;

  /** To read this many times the wanted bytes and sieve them is still quicker than to exchange. */
  private static final int WORTH_SIEVING = 3;

  // What each rank tells the others.
  private static final int START = 0;
  private static final int END = 1;
  private static final int BYTES = 2;
  private static final int SHAPE = 3;

  // The shapes of an access.
  private static final int FINE_ALONE = 0;
  private static final int SHORT_RUNS = 1;
  private static final int UNORDERED = 2;

  private final Peers peers;
  private final Independent alone;
  private final TwoPhase together;

  public Collective(Disk disk, Peers peers, Independent alone) {
    this.peers = peers;
    this.alone = alone;
    together = new TwoPhase(disk, peers);
  }

  /** Like {@link Independent#run}. It may return on some ranks and throw on others. */
  public long run(Access access, Hints hints) {
    long[][] busy =
        Arrays.stream(peers.meet(describe(access)))
            .filter(rank -> rank[BYTES] > 0)
            .sorted(Comparator.comparingLong(rank -> rank[START]))
            .toArray(long[][]::new);
    long end = 0;
    long bytes = 0;
    long shape = FINE_ALONE;
    boolean interleaved = false;
    for (long[] rank : busy) {
      interleaved |= rank[START] < end;
      end = Math.max(end, rank[END]);
      bytes += rank[BYTES];
      shape = Math.max(shape, rank[SHAPE]);
    }
    if (bytes == 0 || shape == UNORDERED || hints.buffering == Buffering.NEVER) {
      return alone.run(access);
    }
    long start = busy[0][START];
    // Sparse data makes no long runs, and data that many ranks want would swamp an aggregator.
    boolean fills = bytes > (end - start) / 16 && bytes / 4 < end - start;
    if (hints.buffering == Buffering.AUTOMATIC && !(interleaved && shape == SHORT_RUNS && fills)) {
      return alone.run(access);
    }
    return together.run(access, start, end, hints);
  }

  private static long[] describe(Access access) {
    View view = access.view();
    long bytes = view.isEmpty() ? 0 : access.data().bytes();
    if (bytes == 0) return new long[Peers.VALUES];
    long start = view.offsetOf(access.position());
    long end = view.offsetOf(access.end() - 1) + 1;
    return new long[] {start, end, bytes, shape(access, end - start)};
  }

  /** Judges by the first few long runs' worth. */
  private static int shape(Access access, long reach) {
    View view = access.view();
    long bytes = access.data().bytes();
    if (!view.ascends) return UNORDERED;
    if (reach <= (access.writes() ? 1 : WORTH_SIEVING) * bytes) return FINE_ALONE;
    long sample = Math.min(bytes, 4 * LONG_RUN);
    long[] runs = {0};
    view.walk(access.position(), sample, 0, (_, _, count, _) -> runs[0] += count);
    return runs[0] > sample / LONG_RUN + 1 ? SHORT_RUNS : FINE_ALONE;
  }
}
