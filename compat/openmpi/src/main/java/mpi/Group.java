package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.compat.Lists;
import dev.cohort.mpi.ErrorClass;
import org.jspecify.annotations.Nullable;

/** An ordered set of ranks: {@code MPI_Group}. */
public final class Group implements Freeable {
  private dev.cohort.mpi.@Nullable Group core;

  Group(dev.cohort.mpi.Group core) {
    this.core = core;
  }

  dev.cohort.mpi.Group core() {
    return Guard.live(core, ErrorClass.GROUP, "group");
  }

  /** {@code MPI_Group_size}. */
  public int getSize() throws MPIException {
    return Guard.global().get(this::core).size();
  }

  /** {@code MPI_Group_rank}. */
  public int getRank() throws MPIException {
    return DIALECT.out(Guard.global().get(this::core).rank());
  }

  /** {@code MPI_Group_translate_ranks}. */
  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
    return Guard.global().get(() -> DIALECT.translate(group1.core(), ranks1, group2.core()));
  }

  /** {@code MPI_Group_compare}. */
  public static int compare(Group group1, Group group2) throws MPIException {
    return MPI.numberOf(Guard.global().get(() -> group1.core().compare(group2.core())));
  }

  /** {@code MPI_Group_union}. */
  public static Group union(Group group1, Group group2) throws MPIException {
    return new Group(Guard.global().get(() -> group1.core().union(group2.core())));
  }

  /** {@code MPI_Group_intersection}. */
  public static Group intersection(Group group1, Group group2) throws MPIException {
    return new Group(Guard.global().get(() -> group1.core().intersection(group2.core())));
  }

  /** {@code MPI_Group_difference}. */
  public static Group difference(Group group1, Group group2) throws MPIException {
    return new Group(Guard.global().get(() -> group1.core().difference(group2.core())));
  }

  /** {@code MPI_Group_incl}. */
  public Group incl(int[] ranks) throws MPIException {
    return new Group(Guard.global().get(() -> core().include(ranks)));
  }

  /** {@code MPI_Group_excl}. */
  public Group excl(int[] ranks) throws MPIException {
    return new Group(Guard.global().get(() -> core().exclude(ranks)));
  }

  /** {@code MPI_Group_range_incl}. */
  public Group rangeIncl(int[][] ranges) throws MPIException {
    return new Group(Guard.global().get(() -> core().includeRanges(Lists.ranges(ranges))));
  }

  /** {@code MPI_Group_range_excl}. */
  public Group rangeExcl(int[][] ranges) throws MPIException {
    return new Group(Guard.global().get(() -> core().excludeRanges(Lists.ranges(ranges))));
  }

  /** {@code MPI_Group_free}. */
  @Override
  public void free() throws MPIException {
    if (this != MPI.GROUP_EMPTY) {
      core = null;
    }
  }

  /** Returns whether this has been freed. */
  public boolean isNull() {
    return core == null;
  }
}
