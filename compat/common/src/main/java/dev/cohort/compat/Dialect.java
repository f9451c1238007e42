package dev.cohort.compat;

import dev.cohort.mpi.Group;
import dev.cohort.mpi.Mpi;
import java.util.Arrays;

/** An API's numbers for the special ranks, tags and counts. Each is negative. */
public record Dialect(int anySource, int anyTag, int procNull, int root, int undefined) {
  /** Returns Cohort's number for a rank or a root. */
  public int rankIn(int rank) {
    if (rank >= 0) return rank;
    if (rank == anySource) return Mpi.ANY_SOURCE;
    if (rank == procNull) return Mpi.PROC_NULL;
    return rank == root ? Mpi.ROOT : rank;
  }

  /** Returns Cohort's number for a tag that may be the wildcard. */
  public int tagIn(int tag) {
    return tag == anyTag ? Mpi.ANY_TAG : tag;
  }

  /** Returns Cohort's number for a colour. */
  public int colorIn(int color) {
    return color == undefined ? Mpi.UNDEFINED : color;
  }

  /** Returns the API's number for any rank, tag or index of Cohort's. */
  public int out(int value) {
    if (value >= 0) return value;
    return switch (value) {
      case Mpi.ANY_SOURCE -> anySource;
      case Mpi.ANY_TAG -> anyTag;
      case Mpi.PROC_NULL -> procNull;
      default -> undefined;
    };
  }

  /** Returns a count of Cohort's, or the API's undefined if no int holds it. */
  public int countOut(long count) {
    return count < 0 || count > Integer.MAX_VALUE ? undefined : (int) count;
  }

  /** Translates ranks between groups: {@code MPI_Group_translate_ranks}. */
  public int[] translate(Group from, int[] ranks, Group to) {
    int[] translated = from.translate(to, Arrays.stream(ranks).map(this::rankIn).toArray());
    return Arrays.stream(translated).map(this::out).toArray();
  }

  /** Returns the caller's rank in a topology of so many nodes: {@code MPI_Graph_map}. */
  public int placeIn(int nodes, int rank) {
    return rank < nodes ? rank : undefined;
  }

  /** Returns the caller's rank in a grid: {@code MPI_Cart_map}. */
  public int placeIn(int[] dims, int rank) {
    return placeIn(Arrays.stream(dims).reduce(1, Math::multiplyExact), rank);
  }
}
