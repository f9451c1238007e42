package dev.cohort.mpi;

import dev.cohort.mpi.collective.BlockList;
import dev.cohort.mpi.data.Storage;
import dev.cohort.mpi.data.TypeMap;
import java.util.ArrayList;
import java.util.List;

/**
 * A buffer with a block of its own size and place for each rank, for the v and w forms of the
 * collectives. It is immutable, and can be used again and again.
 *
 * @param <A> the type of array that holds the data
 */
public final class Blocks<A> {
  private static final String CALL = "Blocks.of";

  /** All the blocks, end to end in rank order. */
  final Buf<A> buf;

  /** The packed size and the type signature of each block. */
  final BlockList packed;

  private final List<Buf<A>> blocks;

  /** If there is no block to show it, {@code whole} gives the element type. */
  private Blocks(List<Buf<A>> blocks, Buf<A> whole) {
    packed =
        BlockList.of(
            blocks.size(),
            rank -> blocks.get(rank).packedSize(),
            rank -> blocks.get(rank).type.signature(blocks.get(rank).packedSize()));
    Buf<A> first = null;
    long bytes = 0;
    boolean adjoin = true;
    for (int rank = 0; rank < blocks.size(); rank++) {
      Buf<A> block = blocks.get(rank);
      if (block.packedSize() == 0) continue;
      if (first == null) first = block;
      if (first.base != block.base && !Storage.same(first.base, block.base)) {
        throw DataChecks.failure(
            ErrorClass.BUFFER,
            CALL,
            "block " + rank + " is a view of another array or segment than those before it");
      }
      adjoin &= block.type == first.type && block.offset == first.offset + bytes;
      bytes += block.packedSize();
    }
    if (first == null) {
      buf = withoutData(blocks, whole);
    } else if (adjoin && first.type.isPlain()) {
      buf = new Buf<>(first.base, first.offset, bytes / first.type.size(), first.datatype());
    } else {
      buf = joined(blocks, first);
    }
    this.blocks = blocks;
  }

  private static <A> Buf<A> joined(List<Buf<A>> blocks, Buf<A> first) {
    List<TypeMap> maps = new ArrayList<>(blocks.size());
    try {
      for (Buf<A> block : blocks) {
        if (block.packedSize() > 0) maps.add(block.type.block(block.offset, block.count));
      }
      return new Buf<>(first.base, 0, 1, first.datatype().arrangedAs(TypeMap.concat(maps)));
    } catch (MpiException overflow) {
      throw DataChecks.in(CALL, overflow);
    }
  }

  /** Returns no data, with the element type that empty blocks have, if they agree on one. */
  private static <A> Buf<A> withoutData(List<Buf<A>> blocks, Buf<A> whole) {
    Buf<A> typed = null;
    for (Buf<A> block : blocks) {
      if (block.base == Buf.empty().base || block.type.size() == 0) continue;
      if (typed == null) typed = block;
      if (block.type.element() != typed.type.element()) return Buf.empty();
    }
    return typed != null ? typed : whole.slice(0, 0);
  }

  /** Returns blocks that follow each other from the start of a buffer. */
  public static <A> Blocks<A> of(Buf<A> buf, long[] counts) {
    long[] displacements = new long[counts.length];
    for (int i = 1; i < counts.length; i++) displacements[i] = displacements[i - 1] + counts[i - 1];
    return of(buf, counts, displacements);
  }

  /** Returns blocks at any places. Counts and displacements are in the buffer's instances. */
  public static <A> Blocks<A> of(Buf<A> buf, long[] counts, long[] displacements) {
    List<Buf<A>> blocks = new ArrayList<>(counts.length);
    try {
      DataChecks.sameLength("displacements", displacements.length, "counts", counts.length);
    } catch (MpiException e) {
      throw DataChecks.in(CALL, e);
    }
    for (int i = 0; i < counts.length; i++) {
      // The standard ignores where an empty block is.
      long displacement = counts[i] == 0 ? 0 : displacements[i];
      try {
        blocks.add(buf.slice(displacement, counts[i]));
      } catch (MpiException e) {
        throw DataChecks.in(CALL + ", block " + i, e);
      }
    }
    return new Blocks<>(blocks, buf);
  }

  /** Returns blocks with a datatype each, which are views of one array or segment. */
  public static <A> Blocks<A> of(List<Buf<A>> views) {
    return new Blocks<>(List.copyOf(views), Buf.empty());
  }

  /** Returns the number of blocks. */
  public int size() {
    return blocks.size();
  }

  /** Returns a rank's block. */
  public Buf<A> get(int rank) {
    if (rank < 0 || rank >= size()) {
      throw DataChecks.failure(
          ErrorClass.RANK, "get", "rank " + rank + " has none of the " + size() + " blocks");
    }
    return blocks.get(rank);
  }

  @Override
  public String toString() {
    return blocks.toString();
  }
}
