package dev.cohort.mpi.transport.shm;

import dev.cohort.mpi.transport.Doorbell;

/**
 * Where things lie in a job's shared file. The file is sparse: a lane or a chunk takes space only
 * once it is used. Lanes and bulk space shrink as ranks are added, so that their sum stays small.
 *
 * <pre>
 * for each rank | doorbell | callers | caller 0 | ... | crowded? | seat | whereabouts | its desk
 * for each pair | head | frames, in a ring                                            | see Lane
 * for each rank | chunk | chunk | ...                                                 | see BulkSpace
 * </pre>
 */
final class Layout {
  static final int LINE = 64;
  static final int CHUNK_BYTES = 32 << 10;

  /** Words that different ranks write lie this far apart, as processors fetch lines in pairs. */
  static final int APART = 2 * LINE;

  /** A writer takes so much from its reader's cache between two polls. */
  static final int PREPARED_AT_ONCE = 8 * LINE;

  private static final int PAGE = 4096;
  private static final int ALL_LANES_BYTES = 8 << 20;
  private static final int ALL_CHUNKS = (24 << 20) / CHUNK_BYTES;

  final int ranks;
  final int deskBytes;
  final int ringBytes;
  final int chunksPerRank;
  private final long lanes;
  private final long chunks;

  Layout(int ranks) {
    this.ranks = ranks;
    deskBytes = (int) roundUp(Doorbell.BYTES + 4L * (2 + ranks), APART) + APART;
    ringBytes = Integer.highestOneBit(Math.clamp(ALL_LANES_BYTES / ranks / ranks, 1024, 256 << 10));
    chunksPerRank = Math.clamp(ALL_CHUNKS / ranks, 4, 32);
    lanes = (long) ranks * deskBytes;
    chunks = roundUp(lane(ranks, 0), PAGE);
  }

  long doorbell(int rank) {
    return (long) rank * deskBytes;
  }

  /** The count of ranks that have opened a lane to this one. */
  long callerCount(int rank) {
    return doorbell(rank) + Doorbell.BYTES;
  }

  /** One more than the rank that opened the nth lane to this one; 0 until it has written that. */
  long caller(int rank, int n) {
    return callerCount(rank) + 4L * (1 + n);
  }

  long crowded(int rank) {
    return caller(rank, ranks);
  }

  /** The word of a processor, which only lodges on a desk; see {@link Seats}. */
  long seat(int desk) {
    return doorbell(desk + 1) - APART;
  }

  /** One more than the processor on which a rank was last, or 0; see {@link Spread}. */
  long whereabouts(int rank) {
    return seat(rank) + Long.BYTES;
  }

  long laneBytes() {
    return (long) APART + ringBytes;
  }

  long lane(int sender, int receiver) {
    return lanes + ((long) sender * ranks + receiver) * laneBytes();
  }

  long bulk(int rank) {
    return chunks + (long) rank * chunksPerRank * CHUNK_BYTES;
  }

  long fileBytes() {
    return bulk(ranks);
  }

  private static long roundUp(long bytes, int unit) {
    return Math.ceilDiv(bytes, unit) * unit;
  }
}
