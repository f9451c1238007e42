package dev.cohort.mpi.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cut of a vector into one block for each rank. Blocks may be empty. */
final class Partition {
  private static final int CACHE_LINE = 64;

  private final int blocks;
  private final long total;
  private final long grain;
  private final long shortBlock;
  private final long longBlocks;
  private final long @Nullable [] listedOffsets;

  private Partition(int blocks, long total, long grain, long @Nullable [] listedOffsets) {
    this.blocks = blocks;
    this.total = total;
    this.grain = Math.max(1, grain);
    long grains = Math.ceilDiv(total, this.grain);
    this.shortBlock = grains / blocks * this.grain;
    this.longBlocks = grains % blocks;
    this.listedOffsets = listedOffsets;
  }

  /** Returns the blocks that a call sends. */
  static Partition sent(Call call) {
    return of(call.size(), call.bytes(), call.sendBytes());
  }

  /** Returns the blocks that a call receives. */
  static Partition received(Call call) {
    return of(call.size(), call.bytes(), call.receiveBytes());
  }

  /** Cuts a call's vector evenly, between units and, where that allows it, between cache lines. */
  static Partition split(Call call) {
    long unit = call.unit();
    long wholeLines = unit * (CACHE_LINE / Long.lowestOneBit(unit | CACHE_LINE));
    boolean byLines = unit == 1 || call.bytes() / call.size() >= wholeLines;
    return new Partition(call.size(), call.bytes(), byLines ? wholeLines : unit, null);
  }

  /** Returns the listed blocks, or equal ones if none are listed. */
  static Partition of(int blocks, long each, List<Long> listed) {
    if (listed.isEmpty()) {
      return new Partition(blocks, blocks * each, each, null);
    }
    long[] offsets = new long[blocks + 1];
    for (int block = 0; block < blocks; block++) {
      offsets[block + 1] = offsets[block] + listed.get(block);
    }
    return new Partition(blocks, offsets[blocks], 1, offsets);
  }

  /** Returns these blocks with some empty ones before and after them. */
  Partition padded(int before, int after) {
    long[] offsets = new long[before + blocks + after + 1];
    for (int block = 0; block <= blocks + after; block++) {
      offsets[before + block] = offset(Math.min(block, blocks));
    }
    return new Partition(offsets.length - 1, total, 1, offsets);
  }

  /** Returns the size of which blocks are multiples, but for the last. */
  long grain() {
    return grain;
  }

  long total() {
    return total;
  }

  long offset(int block) {
    if (listedOffsets != null) {
      return listedOffsets[block];
    }
    // The first blocks have a grain more than the others, and the last grain may be partial.
    return Math.min(total, block * shortBlock + Math.min(block, longBlocks) * grain);
  }

  long bytes(int block) {
    return offset(block + 1) - offset(block);
  }

  /** Returns the size of a span of blocks, which may wrap around. */
  long bytes(Span span) {
    int end = span.first() + span.count();
    return (end > blocks ? total + offset(end - blocks) : offset(end)) - offset(span.first());
  }
}
