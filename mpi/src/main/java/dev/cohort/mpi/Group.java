package dev.cohort.mpi;

import dev.cohort.mpi.engine.Members;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of ranks: {@code MPI_Group}. It is immutable, and no call on it communicates. */
public final class Group {
  /** The group with no ranks: {@code MPI_GROUP_EMPTY}. */
  public static final Group EMPTY = new Group(null, new Members(new int[0]));

  /**
   * The ranks {@code first}, {@code first + stride} and so on, up to {@code last} inclusive.
   *
   * @param stride not 0; it may be negative
   */
  public record Range(int first, int last, int stride) {}

  /** The rank whose view of the others this is. */
  final @Nullable Rank owner;

  final Members members;

  Group(@Nullable Rank owner, Members members) {
    this.owner = members.size() == 0 ? null : owner;
    this.members = members;
  }

  /** Returns the number of ranks: {@code MPI_Group_size}. */
  public int size() {
    return members.size();
  }

  /**
   * Returns the caller's rank, or {@link Mpi#UNDEFINED} if it is no member: {@code MPI_Group_rank}.
   */
  public int rank() {
    return owner == null ? Mpi.UNDEFINED : rankOf(owner.peer);
  }

  /**
   * Returns the rank in another group of each of some ranks of this one, or {@link Mpi#UNDEFINED}:
   * {@code MPI_Group_translate_ranks}. {@link Mpi#PROC_NULL} stays as it is.
   */
  public int[] translate(Group other, int... ranks) {
    sharedOwner("translate", other);
    return IntStream.of(ranks)
        .map(rank -> rank == Mpi.PROC_NULL ? rank : other.rankOf(peer("translate", rank)))
        .toArray();
  }

  /** Returns IDENTICAL, SIMILAR or UNEQUAL: {@code MPI_Group_compare}. */
  public Comparison compare(Group other) {
    sharedOwner("compare", other);
    if (size() != other.size() || !peers().allMatch(other::has)) {
      return Comparison.UNEQUAL;
    }
    return equals(other) ? Comparison.IDENTICAL : Comparison.SIMILAR;
  }

  /** Returns these ranks, and then the other's that are new: {@code MPI_Group_union}. */
  public Group union(Group other) {
    IntStream added = other.peers().filter(peer -> !has(peer));
    return of(sharedOwner("union", other), IntStream.concat(peers(), added));
  }

  /** Returns those of these ranks that the other has: {@code MPI_Group_intersection}. */
  public Group intersection(Group other) {
    return of(sharedOwner("intersection", other), peers().filter(other::has));
  }

  /** Returns those of these ranks that the other lacks: {@code MPI_Group_difference}. */
  public Group difference(Group other) {
    return of(sharedOwner("difference", other), peers().filter(peer -> !other.has(peer)));
  }

  /** Returns some distinct ranks, in the order given: {@code MPI_Group_incl}. */
  public Group include(int... ranks) {
    return select("include", IntStream.of(ranks));
  }

  /** Returns all but some distinct ranks: {@code MPI_Group_excl}. */
  public Group exclude(int... ranks) {
    return difference(select("exclude", IntStream.of(ranks)));
  }

  /** Returns the ranks of some disjoint ranges, in order: {@code MPI_Group_range_incl}. */
  public Group includeRanges(Range... ranges) {
    return select("includeRanges", expand("includeRanges", ranges));
  }

  /** Returns all but the ranks of some disjoint ranges: {@code MPI_Group_range_excl}. */
  public Group excludeRanges(Range... ranges) {
    return difference(select("excludeRanges", expand("excludeRanges", ranges)));
  }

  private Group select(String call, IntStream ranks) {
    var seen = new BitSet();
    IntStream.Builder peers = IntStream.builder();
    ranks.forEachOrdered(
        rank -> {
          peers.add(peer(call, rank));
          if (seen.get(rank)) {
            throw DataChecks.failure(ErrorClass.RANK, call, "rank " + rank + " is named twice");
          }
          seen.set(rank);
        });
    return of(owner, peers.build());
  }

  private static IntStream expand(String call, Range[] ranges) {
    return Arrays.stream(ranges)
        .flatMapToInt(
            range -> {
              long span = (long) range.last - range.first;
              if (range.stride == 0 || span * range.stride < 0) {
                throw DataChecks.failure(
                    ErrorClass.ARG, call, range + " never reaches its last rank");
              }
              return IntStream.iterate(range.first, rank -> rank + range.stride)
                  .limit(span / range.stride + 1);
            });
  }

  private static Group of(@Nullable Rank owner, IntStream peers) {
    return new Group(owner, new Members(peers.toArray()));
  }

  private @Nullable Rank sharedOwner(String call, Group other) {
    if (owner != null && other.owner != null && owner != other.owner) {
      throw DataChecks.failure(ErrorClass.GROUP, call, "the groups were made by different ranks");
    }
    return owner == null ? other.owner : owner;
  }

  private int peer(String call, int rank) {
    if (rank < 0 || rank >= size()) {
      throw DataChecks.failure(
          ErrorClass.RANK, call, "rank " + rank + " is not in a group of " + size());
    }
    return members.peer(rank);
  }

  void requireMadeBy(Rank rank) {
    if (owner != null && owner != rank) {
      throw new MpiException(ErrorClass.GROUP, "the group was made by another rank");
    }
  }

  /** Returns what all these ranks are in a communicator, which an error calls by a name. */
  int[] ranksIn(Comm comm, String name) {
    requireMadeBy(comm.owner);
    int[] ranks = peers().map(comm.group()::rankOf).toArray();
    if (IntStream.of(ranks).anyMatch(rank -> rank == Mpi.UNDEFINED)) {
      throw new MpiException(ErrorClass.GROUP, "the group has ranks that the " + name + " lacks");
    }
    return ranks;
  }

  IntStream peers() {
    return IntStream.range(0, size()).map(members::peer);
  }

  private boolean has(int peer) {
    return members.rankOf(peer) != Members.NONE;
  }

  private int rankOf(int peer) {
    return has(peer) ? members.rankOf(peer) : Mpi.UNDEFINED;
  }

  /** Returns whether another group has the same ranks in the same order. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Group that
        && owner == that.owner
        && Arrays.equals(peers().toArray(), that.peers().toArray());
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(peers().toArray());
  }

  @Override
  public String toString() {
    return "a group of " + size();
  }
}
