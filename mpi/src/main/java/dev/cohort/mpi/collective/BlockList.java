package dev.cohort.mpi.collective;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of a buffer, which lie end to end in its packed bytes. Programs make one for each
 * call, and it is compared with a recipe's, so it is a single array.
 */
public final class BlockList {
  /** No blocks. */
  public static final BlockList NONE = new BlockList(new long[0]);

  /** For each block, its size and its {@code TypeMap.signature}. */
  private final long[] pairs;

  private BlockList(long[] pairs) {
    this.pairs = pairs;
  }

  /** Returns some blocks, given the size and the type of each. */
  public static BlockList of(int blocks, IntToLongFunction bytes, IntUnaryOperator type) {
    long[] pairs = new long[2 * blocks];
    for (int block = 0; block < blocks; block++) {
      pairs[2 * block] = bytes.applyAsLong(block);
      pairs[2 * block + 1] = type.applyAsInt(block);
    }
    return new BlockList(pairs);
  }

  /** Returns some blocks that are all alike. */
  public static BlockList alike(int blocks, long bytes, int type) {
    return of(blocks, _ -> bytes, _ -> type);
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
