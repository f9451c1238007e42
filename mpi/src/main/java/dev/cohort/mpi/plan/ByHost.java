package dev.cohort.mpi.plan;

import org.jspecify.annotations.Nullable;

/**
 * Plans in which only one rank of each host, its leader, uses the network. This class has those on
 * a whole vector, and {@link BlocksByHost} those on a block for each rank.
 */
final class ByHost {
  private static final Place RESULT = Slot.RECEIVE.at(0);
  private static final long KIB = 1024;

  /** Where each block has one destination, leaders save only messages, and copy all data. */
  static final long LONGEST_GATHERED = 8 * KIB;

  static final long LONGEST_TRADED = KIB;

  /** Bounds the blocks that a leader sorts in an all-to-all, each of which is a step. */
  private static final long MOST_SORTED_BLOCKS = 8192;

  private final Tiers tiers;
  private final PlanBuilder plan;
  private final long bytes;

  private ByHost(Tiers tiers) {
    this.tiers = tiers;
    plan = tiers.plan;
    bytes = plan.call.bytes();
  }

  /** Tells whether leaders save anything, and know all sizes; see also {@link Itinerary}. */
  static boolean suits(Call call, Placement placement) {
    if (placement.isFlat()) {
      return false;
    }
    return switch (call.collective()) {
      case BARRIER, BROADCAST, ALL_GATHER, ALL_GATHERV -> true;
      case REDUCE, ALL_REDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
          call.commutative() || placement.isConsecutive();
      case SCAN, EXCLUSIVE_SCAN -> placement.isConsecutive();
      case GATHER, SCATTER -> call.bytes() <= LONGEST_GATHERED;
      case ALL_TO_ALL ->
          call.bytes() <= LONGEST_TRADED
              && (long) call.size() * placement.mostRanksOnHost() <= MOST_SORTED_BLOCKS;
      default -> false;
    };
  }

  static Plan plan(Call call, Placement placement, @Nullable String preferred) {
    var tiers = new Tiers(call, placement, preferred);
    // These go by host only if they are short, and have no algorithm with such a cut.
    tiers.plan.cut =
        switch (call.collective()) {
          case GATHER, SCATTER, ALL_TO_ALL -> 2;
          default -> 0;
        };
    switch (call.collective()) {
      case BARRIER -> new ByHost(tiers).barrier();
      case BROADCAST -> new ByHost(tiers).broadcast();
      case REDUCE -> new ByHost(tiers).reduce();
      case ALL_REDUCE -> new ByHost(tiers).allReduce();
      case SCAN -> new ByHost(tiers).scan();
      case EXCLUSIVE_SCAN -> new ByHost(tiers).exclusiveScan();
      case GATHER -> new BlocksByHost(tiers).gather();
      case SCATTER -> new BlocksByHost(tiers).scatter();
      case ALL_GATHER, ALL_GATHERV -> new BlocksByHost(tiers).allGather();
      case ALL_TO_ALL -> new BlocksByHost(tiers).allToAll();
      default -> new BlocksByHost(tiers).reduceScatter();
    }
    return tiers.plan.build();
  }

  private void barrier() {
    if (!tiers.leads) {
      plan.signal(tiers.leader, tiers.leader);
      return;
    }
    for (int rank : tiers.local.ranks) {
      if (rank != plan.rank) {
        plan.receiveSignal(rank);
      }
    }
    tiers.leaders.run(Collective.BARRIER, RESULT, RESULT, 0);
    plan.await();
    for (int rank : tiers.local.ranks) {
      if (rank != plan.rank) {
        plan.sendSignal(rank);
      }
    }
  }

  private void broadcast() {
    if (tiers.leads) {
      tiers.leaders.run(Collective.BROADCAST, RESULT, RESULT, bytes);
    }
    tiers.local.run(Collective.BROADCAST, RESULT, RESULT, bytes);
  }

  private void reduce() {
    Place partial = reduceOnHost(tiers, bytes, plan.isRoot() ? RESULT : null);
    if (tiers.leads) {
      tiers.leaders.run(Collective.REDUCE, partial, RESULT, bytes);
    }
  }

  private void allReduce() {
    Place partial = reduceOnHost(tiers, bytes, RESULT);
    if (tiers.leads) {
      tiers.leaders.run(Collective.ALL_REDUCE, partial, RESULT, bytes);
    }
    tiers.local.run(Collective.BROADCAST, RESULT, RESULT, bytes);
  }

  /** Returns where the leader has its host's reduction: in the room given, if it needs any. */
  static Place reduceOnHost(Tiers tiers, long bytes, @Nullable Place room) {
    Place input = tiers.plan.input();
    if (tiers.local.ranks.size() == 1) {
      return input;
    }
    Place partial = room != null && tiers.leads ? room : tiers.leadersScratch(bytes);
    tiers.local.run(Collective.REDUCE, input, partial, bytes);
    return partial;
  }

  private void scan() {
    tiers.local.run(Collective.SCAN, plan.input(), RESULT, bytes);
    Place earlier = earlierHosts(RESULT);
    if (tiers.host > 0) {
      plan.reduce(earlier, RESULT, RESULT, bytes);
    }
  }

  private void exclusiveScan() {
    boolean first = plan.rank == tiers.local.ranks.getFirst();
    Place total = tiers.leadersScratch(bytes);
    if (tiers.leads) {
      plan.copy(plan.input(), total, bytes);
    }
    tiers.local.run(Collective.EXCLUSIVE_SCAN, plan.input(), RESULT, bytes);
    if (tiers.leads && !first) {
      plan.await();
      plan.reduce(RESULT, total, total, bytes);
    }
    Place earlier = earlierHosts(total);
    if (tiers.host > 0 && first) {
      plan.copy(earlier, RESULT, bytes);
    } else if (tiers.host > 0) {
      plan.reduce(earlier, RESULT, RESULT, bytes);
    }
  }

  /** Returns where all ranks have the reduction of the totals of the hosts before theirs. */
  private Place earlierHosts(Place total) {
    Place earlier = plan.scratch(tiers.host > 0 ? bytes : 0);
    if (tiers.leads) {
      tiers.leaders.run(Collective.EXCLUSIVE_SCAN, total, earlier, bytes);
    }
    if (tiers.host > 0) {
      tiers.local.run(Collective.BROADCAST, earlier, earlier, bytes);
    }
    plan.await();
    return earlier;
  }
}
