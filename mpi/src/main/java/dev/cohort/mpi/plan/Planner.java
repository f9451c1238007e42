package dev.cohort.mpi.plan;

import static dev.cohort.mpi.plan.Algorithm.ALL_GATHER_BRUCK;
import static dev.cohort.mpi.plan.Algorithm.ALL_GATHER_DIRECT;
import static dev.cohort.mpi.plan.Algorithm.ALL_GATHER_RING;
import static dev.cohort.mpi.plan.Algorithm.ALL_REDUCE_BOARD;
import static dev.cohort.mpi.plan.Algorithm.ALL_REDUCE_BUTTERFLY;
import static dev.cohort.mpi.plan.Algorithm.ALL_REDUCE_CENTRAL;
import static dev.cohort.mpi.plan.Algorithm.ALL_REDUCE_DIRECT;
import static dev.cohort.mpi.plan.Algorithm.ALL_REDUCE_HALVING;
import static dev.cohort.mpi.plan.Algorithm.ALL_REDUCE_RING;
import static dev.cohort.mpi.plan.Algorithm.ALL_TO_ALL_BRUCK;
import static dev.cohort.mpi.plan.Algorithm.ALL_TO_ALL_PAIRWISE;
import static dev.cohort.mpi.plan.Algorithm.BARRIER_CENTRAL;
import static dev.cohort.mpi.plan.Algorithm.BARRIER_DIRECT;
import static dev.cohort.mpi.plan.Algorithm.BARRIER_DISSEMINATION;
import static dev.cohort.mpi.plan.Algorithm.BROADCAST_BINOMIAL;
import static dev.cohort.mpi.plan.Algorithm.BROADCAST_SCATTER_ALL_GATHER;
import static dev.cohort.mpi.plan.Algorithm.EXCLUSIVE_SCAN_DOUBLING;
import static dev.cohort.mpi.plan.Algorithm.GATHER_BINOMIAL;
import static dev.cohort.mpi.plan.Algorithm.GATHER_LINEAR;
import static dev.cohort.mpi.plan.Algorithm.NEIGHBOR_ALL_GATHER_LINEAR;
import static dev.cohort.mpi.plan.Algorithm.NEIGHBOR_ALL_TO_ALL_LINEAR;
import static dev.cohort.mpi.plan.Algorithm.REDUCE_BINOMIAL;
import static dev.cohort.mpi.plan.Algorithm.REDUCE_HALVING;
import static dev.cohort.mpi.plan.Algorithm.REDUCE_PAIRWISE;
import static dev.cohort.mpi.plan.Algorithm.REDUCE_SCATTER_BINOMIAL;
import static dev.cohort.mpi.plan.Algorithm.REDUCE_SCATTER_HALVING;
import static dev.cohort.mpi.plan.Algorithm.REDUCE_SCATTER_PAIRWISE;
import static dev.cohort.mpi.plan.Algorithm.SCAN_DOUBLING;
import static dev.cohort.mpi.plan.Algorithm.SCATTER_BINOMIAL;
import static dev.cohort.mpi.plan.Algorithm.SCATTER_LINEAR;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses an algorithm for a collective call, and plans one rank's part in it. */
public final class Planner {
  private static final long KIB = 1024;

  private Planner() {}

  /** Plans a call with the algorithm that suits it. */
  public static Plan plan(Call call) {
    return plan(call, null);
  }

  /**
   * Plans a call with the named algorithm if that applies to it, and otherwise with the one that
   * suits it. All ranks must prefer the same name. On an intercommunicator, the preference holds
   * for each part of the plan.
   */
  public static Plan plan(Call call, @Nullable String preferred) {
    return plan(call, Placement.FLAT, preferred);
  }

  /** Likewise, and host by host where that saves the network anything. */
  public static Plan plan(Call call, Placement local, @Nullable String preferred) {
    if (call.betweenGroups()) {
      return BetweenGroups.plan(call, local, preferred);
    }
    if (ByHost.suits(call, local)) {
      return ByHost.plan(call, local, preferred);
    }
    boolean crowd = preferred == null && local == Placement.CROWD;
    return (crowd ? forCrowd(call) : choose(call, preferred)).plan(call);
  }

  /** Returns the names of a collective's algorithms. */
  public static List<String> algorithms(Collective collective) {
    List<String> names = new ArrayList<>();
    for (Algorithm algorithm : Algorithm.values()) {
      if (algorithm.serves(collective)) {
        names.add(algorithm.label);
      }
    }
    return List.copyOf(names);
  }

  /** Returns the names of the algorithms whose preconditions a call, or a part of it, meets. */
  public static List<String> algorithms(Call call) {
    List<String> names = new ArrayList<>();
    for (Call part : call.betweenGroups() ? BetweenGroups.parts(call) : List.of(call)) {
      for (Algorithm algorithm : Algorithm.values()) {
        if (algorithm.appliesTo(part) && !names.contains(algorithm.label)) {
          names.add(algorithm.label);
        }
      }
    }
    return List.copyOf(names);
  }

  /** Returns the algorithm for a call on an intracommunicator. */
  static Algorithm choose(Call call, @Nullable String preferred) {
    for (Algorithm algorithm : Algorithm.values()) {
      if (algorithm.label.equals(preferred) && algorithm.appliesTo(call)) {
        return algorithm;
      }
    }
    return select(call);
  }

  /** The selection table. A row may read only what is the same on all ranks of its collective. */
  private static Algorithm select(Call call) {
    int ranks = call.size();
    long bytes = call.bytes();
    boolean commutes = call.commutative();
    return switch (call.collective()) {
      case BARRIER -> BARRIER_DISSEMINATION;
      case BROADCAST ->
          ranks <= 4 || bytes / ranks < 16 * KIB
              ? BROADCAST_BINOMIAL
              : BROADCAST_SCATTER_ALL_GATHER;
      case GATHER -> ranks > 8 && bytes < KIB ? GATHER_BINOMIAL : GATHER_LINEAR;
      case GATHERV -> GATHER_LINEAR;
      case SCATTER -> ranks > 8 && bytes < KIB ? SCATTER_BINOMIAL : SCATTER_LINEAR;
      case SCATTERV -> SCATTER_LINEAR;
      case ALL_GATHER, ALL_GATHERV ->
          meanBlock(call) < 32 * KIB ? ALL_GATHER_BRUCK : ALL_GATHER_RING;
      case ALL_TO_ALL -> ranks > 16 && bytes <= 256 ? ALL_TO_ALL_BRUCK : ALL_TO_ALL_PAIRWISE;
      case ALL_TO_ALLV -> ALL_TO_ALL_PAIRWISE;
      case REDUCE -> {
        if (ranks <= 2 || bytes < 32 * KIB) yield REDUCE_BINOMIAL;
        if (bytes / ranks >= 32 * KIB) yield REDUCE_PAIRWISE;
        yield commutes ? REDUCE_HALVING : REDUCE_BINOMIAL;
      }
      case ALL_REDUCE -> {
        // Between two ranks both move the same bytes, but in place a butterfly needs a copy too.
        if (bytes < (ranks <= 2 ? 64 : 8) * KIB) yield ALL_REDUCE_BUTTERFLY;
        if (bytes / ranks >= 32 * KIB) yield ALL_REDUCE_RING;
        yield commutes ? ALL_REDUCE_HALVING : ALL_REDUCE_BUTTERFLY;
      }
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> {
        if (ranks <= 4 || meanBlock(call) >= (commutes ? 32 * KIB : 256))
          yield REDUCE_SCATTER_PAIRWISE;
        yield commutes ? REDUCE_SCATTER_HALVING : REDUCE_SCATTER_BINOMIAL;
      }
      case SCAN -> SCAN_DOUBLING;
      case EXCLUSIVE_SCAN -> EXCLUSIVE_SCAN_DOUBLING;
      case NEIGHBOR_ALL_GATHER, NEIGHBOR_ALL_GATHERV -> NEIGHBOR_ALL_GATHER_LINEAR;
      case NEIGHBOR_ALL_TO_ALL, NEIGHBOR_ALL_TO_ALLV -> NEIGHBOR_ALL_TO_ALL_LINEAR;
    };
  }

  /**
   * Each round of a plan costs every rank of a crowd a turn on a processor, so a short call takes
   * the fewest rounds. A long one makes the fewest copies, since they cannot all run at once. The
   * result has the same bits as with the table's choice.
   */
  private static Algorithm forCrowd(Call call) {
    Algorithm usual = select(call);
    if (usual == ALL_REDUCE_RING && call.size() > 2 && call.commutative()) {
      return ALL_REDUCE_BOARD;
    }
    if (ALL_GATHER_DIRECT.serves(call.collective()) && call.size() > 2 && call.size() <= 16) {
      return ALL_GATHER_DIRECT;
    }
    if (call.size() <= 2 || call.size() * call.bytes() > 32 * KIB) {
      return usual;
    }
    boolean few = call.size() <= (call.bytes() <= 256 ? 8 : 4);
    return switch (usual) {
      case BARRIER_DISSEMINATION -> few ? BARRIER_DIRECT : BARRIER_CENTRAL;
      case ALL_REDUCE_BUTTERFLY -> few ? ALL_REDUCE_DIRECT : ALL_REDUCE_CENTRAL;
      default -> usual;
    };
  }

  private static long meanBlock(Call call) {
    return Partition.received(call).total() / call.size();
  }
}
