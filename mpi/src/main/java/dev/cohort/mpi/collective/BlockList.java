package dev.cohort.mpi.collective;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of a buffer, which lie end to end in its packed bytes. Only its maker sets them.
 * Programs make one for each call, and it is compared with a recipe's, so it is a single array.
 */
public final class BlockList {
  /** No blocks. */
  public static final BlockList NONE = new BlockList(0);

  /** For each block, its size and its {@code TypeMap.signature}. */
  private final long[] pairs;

  public BlockList(int blocks) {
    pairs = new long[2 * blocks];
  }

  /** Returns some blocks that are all alike. */
  public static BlockList alike(int blocks, long bytes, int type) {
    var alike = new BlockList(blocks);
    for (int block = 0; block < blocks; block++) {
      alike.set(block, bytes, type);
    }
    return alike;
  }

  public void set(int block, long bytes, int type) {
    pairs[2 * block] = bytes;
    pairs[2 * block + 1] = type;
  }

  public int size() {
    return pairs.length / 2;
  }

  public long bytes(int block) {
    return pairs[2 * block];
  }

  /** Returns the size of each block. */
  public List<Long> bytes() {
    List<Long> all = new ArrayList<>(size());
    for (int block = 0; block < size(); block++) {
      all.add(bytes(block));
    }
    return all;
  }

  public int type(int block) {
    return (int) pairs[2 * block + 1];
  }

  /** Returns whether any block is plain bytes, which match any type. */
  public boolean hasUntyped() {
    for (int block = 0; block < size(); block++) {
      if (type(block) == 0 && bytes(block) > 0) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof BlockList list && Arrays.equals(pairs, list.pairs));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(pairs);
  }
}
