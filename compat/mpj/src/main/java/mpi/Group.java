package mpi;

import dev.cohort.compat.Lists;

/** An ordered set of ranks: {@code MPI_Group}. */
public class Group {
  /** The {@link #code} of a group with no ranks. */
  public static final int EMPTY = 3;

  /** {@link #EMPTY}, or else -1. */
  public int code;

  final dev.cohort.mpi.Group core;

  Group(dev.cohort.mpi.Group core) {
    this.core = core;
    code = core.size() == 0 ? EMPTY : -1;
  }

  /** {@code MPI_Group_size}. */
  public int Size() throws MPIException {
    return core.size();
  }

  /** {@code MPI_Group_rank}. */
  public int Rank() throws MPIException {
    return MPI.DIALECT.out(core.rank());
  }

  /** {@code MPI_Group_translate_ranks}. */
  public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2)
      throws MPIException {
    return Errhandler.get(() -> MPI.DIALECT.translate(group1.core, ranks1, group2.core));
  }

  /** {@code MPI_Group_compare}. */
  public static int Compare(Group group1, Group group2) throws MPIException {
    return MPI.numberOf(group1.core.compare(group2.core));
  }

  /** {@code MPI_Group_union}. */
  public static Group Union(Group group1, Group group2) throws MPIException {
    return new Group(group1.core.union(group2.core));
  }

  /** {@code MPI_Group_intersection}. */
  public static Group Intersection(Group group1, Group group2) throws MPIException {
    return new Group(group1.core.intersection(group2.core));
  }

  /** {@code MPI_Group_difference}. */
  public static Group Difference(Group group1, Group group2) throws MPIException {
    return new Group(group1.core.difference(group2.core));
  }

  /** {@code MPI_Group_incl}. */
  public Group Incl(int[] ranks) throws MPIException {
    return new Group(Errhandler.get(() -> core.include(ranks)));
  }

  /** {@code MPI_Group_excl}. */
  public Group Excl(int[] ranks) throws MPIException {
    return new Group(Errhandler.get(() -> core.exclude(ranks)));
  }

  /** {@code MPI_Group_range_incl}. */
  public Group Range_incl(int[][] ranges) throws MPIException {
    return new Group(Errhandler.get(() -> core.includeRanges(Lists.ranges(ranges))));
  }

  /** {@code MPI_Group_range_excl}. */
  public Group Range_excl(int[][] ranges) throws MPIException {
    return new Group(Errhandler.get(() -> core.excludeRanges(Lists.ranges(ranges))));
  }

  /** Leaves this to the garbage collector: {@code MPI_Group_free}. */
  public void free() {}

  /** As {@link #free}. */
  @Override
  @SuppressWarnings({"removal", "Finalize"}) // Programs call it.
  public void finalize() throws MPIException {}
}
