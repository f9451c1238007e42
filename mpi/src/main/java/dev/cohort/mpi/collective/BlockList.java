package dev.cohort.mpi.collective;

import java.util.Collections;
import java.util.List;

/**
 * The blocks of a buffer, which lie end to end in its packed bytes.
 *
 * @param bytes the size of each
 * @param types the {@code TypeMap.signature} of each
 */
public record BlockList(List<Long> bytes, List<Integer> types) {
  /** No blocks. */
  public static final BlockList NONE = new BlockList(List.of(), List.of());

  /** Returns some blocks that are all alike. */
  public static BlockList alike(int blocks, long bytes, int type) {
    return new BlockList(Collections.nCopies(blocks, bytes), Collections.nCopies(blocks, type));
  }

  /** Returns whether any block is plain bytes, which match any type. */
  public boolean hasUntyped() {
    for (int block = 0; block < types.size(); block++) {
      if (types.get(block) == 0 && bytes.get(block) > 0) {
        return true;
      }
    }
    return false;
  }
}
