package dev.cohort.mpi.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The plans of {@link ByHost} on a block for each rank. Leaders hold the blocks in host order,
 * which takes working space unless that is rank order.
 */
final class BlocksByHost {
  private static final Place INPUT = Slot.SEND.at(0);
  private static final Place RESULT = Slot.RECEIVE.at(0);

  private final Tiers tiers;
  private final PlanBuilder plan;
  private final Partition blocks;

  /** The size of each block of this host's ranks, and of each host's blocks together. */
  private final List<Long> localBytes = new ArrayList<>();

  private final List<Long> hostBytes = new ArrayList<>();

  BlocksByHost(Tiers tiers) {
    this.tiers = tiers;
    plan = tiers.plan;
    blocks = Partition.received(plan.call);
    for (int rank : tiers.local.ranks) {
      localBytes.add(blocks.bytes(rank));
    }
    for (List<Integer> host : tiers.placement.hosts) {
      long bytes = 0;
      for (int rank : host) {
        bytes += blocks.bytes(rank);
      }
      hostBytes.add(bytes);
    }
  }

  void gather() {
    Place all = plan.isRoot() ? roomInHostOrder(RESULT) : RESULT;
    Place ours = plan.isRoot() ? oursIn(all) : roomForOurs(INPUT);
    tiers.local.gather(ownBlock(), ours, localBytes);
    if (tiers.leads) {
      tiers.leaders.gather(ours, all, hostBytes);
    }
    if (plan.isRoot()) {
      sort(RESULT, all, false);
    }
  }

  void scatter() {
    Place all = plan.isRoot() ? roomInHostOrder(INPUT) : INPUT;
    Place ours = plan.isRoot() ? oursIn(all) : roomForOurs(RESULT);
    if (plan.isRoot()) {
      sort(INPUT, all, true);
    }
    if (tiers.leads) {
      tiers.leaders.scatter(all, ours, hostBytes);
    }
    long before = Tiers.sum(localBytes, tiers.local.ranks.indexOf(plan.rank));
    tiers.local.scatter(ours, plan.inPlace ? ours.plus(before) : RESULT, localBytes);
  }

  void allGather() {
    Place all = roomInHostOrder(RESULT);
    tiers.local.gather(ownBlock(), oursIn(all), localBytes);
    if (tiers.leads) {
      tiers.leaders.add(Collective.ALL_GATHERV, all, all, 0, List.of(), hostBytes, true);
      sort(RESULT, all, false);
    }
    tiers.local.run(Collective.BROADCAST, RESULT, RESULT, blocks.total());
  }

  void reduceScatter() {
    Place partial = ByHost.reduceOnHost(tiers, blocks.total(), null);
    Place ours = tiers.leadersScratch(hostBytes.get(tiers.host));
    if (tiers.leads) {
      Place all = roomInHostOrder(partial);
      sort(partial, all, true);
      tiers.leaders.add(Collective.REDUCE_SCATTER, all, ours, 0, List.of(), hostBytes, false);
    }
    tiers.local.scatter(ours, RESULT, localBytes);
  }

  /**
   * A leader gathers a row of blocks from each rank of its host, trades with each other leader the
   * blocks between their hosts, and scatters a row to each rank.
   */
  void allToAll() {
    long block = plan.call.bytes();
    long row = blocks.total();
    int ranks = tiers.local.ranks.size();
    List<Long> rowBytes = Collections.nCopies(ranks, row);
    Place rows = tiers.leadersScratch(ranks * row);
    tiers.local.gather(plan.input(), rows, rowBytes);
    if (tiers.leads) {
      Place traded = plan.scratch(ranks * row);
      plan.await();
      Place next = traded;
      for (int destination : tiers.placement.order) {
        for (int source = 0; source < ranks; source++, next = next.plus(block)) {
          plan.copy(rows.plus(source * row + destination * block), next, block);
        }
      }
      List<Long> pairBytes = new ArrayList<>();
      for (long bytes : hostBytes) {
        pairBytes.add(ranks * bytes);
      }
      Place arrived = plan.scratch(ranks * row);
      tiers.leaders.add(Collective.ALL_TO_ALLV, traded, arrived, 0, pairBytes, pairBytes, false);
      plan.await();
      for (List<Integer> sources : tiers.placement.hosts) {
        for (int destination = 0; destination < ranks; destination++) {
          for (int source : sources) {
            plan.copy(arrived, rows.plus(destination * row + source * block), block);
            arrived = arrived.plus(block);
          }
        }
      }
    }
    tiers.local.scatter(rows, RESULT, rowBytes);
  }

  private Place ownBlock() {
    return Gather.own(plan, Strip.whole(blocks, RESULT));
  }

  private Place roomInHostOrder(Place inRankOrder) {
    return tiers.placement.isConsecutive() ? inRankOrder : tiers.leadersScratch(blocks.total());
  }

  /** Returns room for this host's blocks. A rank that is alone needs only its own. */
  private Place roomForOurs(Place own) {
    return localBytes.size() == 1 ? own : tiers.leadersScratch(hostBytes.get(tiers.host));
  }

  private Place oursIn(Place all) {
    return all.plus(Tiers.sum(hostBytes, tiers.host));
  }

  /** Copies all blocks from rank order to host order, or back. */
  private void sort(Place inRankOrder, Place inHostOrder, boolean toHostOrder) {
    plan.await();
    Place next = inHostOrder;
    for (int rank : tiers.placement.order) {
      Place own = inRankOrder.plus(blocks.offset(rank));
      plan.copy(toHostOrder ? own : next, toHostOrder ? next : own, blocks.bytes(rank));
      next = next.plus(blocks.bytes(rank));
    }
  }
}
