package dev.cohort.mpi;

import dev.cohort.mpi.collective.BlockList;
import dev.cohort.mpi.data.Storage;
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

  /** All the blocks, end to end in rank order, as one instance. */
  final Buf<A> buf;

  /** The packed size and the type signature of each block. */
  final BlockList packed;

  private final List<Buf<A>> blocks;

  /** If there is no block to show it, {@code none} gives the element type. */
  private Blocks(List<Buf<A>> blocks, Buf<A> none) {
    List<Buf<A>> filled = new ArrayList<>();
    List<Long> sizes = new ArrayList<>();
    List<Integer> types = new ArrayList<>();
    for (Buf<A> block : blocks) {
      sizes.add(block.packedSize());
      types.add(block.type.signature(block.packedSize()));
      if (block.packedSize() == 0) continue;
      filled.add(block);
      if (!Storage.same(filled.getFirst().base, block.base)) {
        throw DataChecks.failure(
            ErrorClass.BUFFER,
            CALL,
            "block "
                + (sizes.size() - 1)
                + " is a view of another array or segment than those before it");
      }
    }
    this.buf = filled.isEmpty() ? withoutData(blocks, none) : joined(filled);
    this.packed = new BlockList(List.copyOf(sizes), List.copyOf(types));
    this.blocks = blocks;
  }

  private static <A> Buf<A> joined(List<Buf<A>> blocks) {
    long[] counts = new long[blocks.size()];
    long[] offsets = new long[blocks.size()];
    List<Datatype<A>> types = new ArrayList<>();
    for (Buf<A> block : blocks) {
      counts[types.size()] = block.count;
      offsets[types.size()] = block.offset;
      types.add(block.datatype());
    }
    Datatype<A> all = Datatype.struct(counts, offsets, types).madeOf(types.getFirst());
    return new Buf<>(blocks.getFirst().base, 0, 1, all);
  }

  /** Returns no data, with the element type that empty blocks have, if they agree on one. */
  private static <A> Buf<A> withoutData(List<Buf<A>> blocks, Buf<A> none) {
    Buf<A> typed = null;
    for (Buf<A> block : blocks) {
      if (block.base == Buf.empty().base || block.type.size() == 0) continue;
      if (typed == null) typed = block;
      if (block.type.element() != typed.type.element()) return Buf.empty();
    }
    return typed != null ? typed : none;
  }

  /** Returns blocks that follow each other from the start of a buffer. */
  public static <A> Blocks<A> of(Buf<A> buf, long[] counts) {
    long[] displacements = new long[counts.length];
    for (int i = 1; i < counts.length; i++) displacements[i] = displacements[i - 1] + counts[i - 1];
    return of(buf, counts, displacements);
  }

  /** Returns blocks at any places. Counts and displacements are in the buffer's instances. */
  public static <A> Blocks<A> of(Buf<A> buf, long[] counts, long[] displacements) {
    List<Buf<A>> blocks = new ArrayList<>();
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
    return new Blocks<>(blocks, buf.slice(0, 0));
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
