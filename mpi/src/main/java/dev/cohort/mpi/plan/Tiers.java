package dev.cohort.mpi.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The two groups in which a rank takes part when a call goes host by host: the ranks of its host,
 * and, if it leads them, the leaders of all hosts. Each stage in either is an ordinary collective.
 */
final class Tiers {
  /** A group that runs stages. Their root is the leader of the host, or of all. */
  final class Tier {
    final List<Integer> ranks;
    private final int own;
    private final int root;

    private Tier(List<Integer> ranks, int root) {
      this.ranks = ranks;
      this.own = ranks.indexOf(plan.rank);
      this.root = ranks.indexOf(root);
    }

    /** Adds a stage on a vector or on equal blocks. With one place for both, it is in place. */
    void run(Collective collective, Place input, Place result, long bytes) {
      add(collective, input, result, bytes, List.of(), List.of(), PlanBuilder.same(input, result));
    }

    /** Adds a stage in which the root gathers blocks, which may include its own already. */
    void gather(Place block, Place all, List<Long> sizes) {
      boolean inPlace = own == root && PlanBuilder.same(block, all.plus(sum(sizes, root)));
      Collective form = areEqual(sizes) ? Collective.GATHER : Collective.GATHERV;
      add(form, block, all, sizes.get(own), List.of(), sizes, inPlace);
    }

    /** Adds the opposite stage. */
    void scatter(Place all, Place block, List<Long> sizes) {
      boolean inPlace = own == root && PlanBuilder.same(block, all.plus(sum(sizes, root)));
      Collective form = areEqual(sizes) ? Collective.SCATTER : Collective.SCATTERV;
      add(form, all, block, sizes.get(own), sizes, List.of(), inPlace);
    }

    /** Adds a stage, which starts when the one before it has finished. */
    void add(
        Collective collective,
        Place input,
        Place result,
        long bytes,
        List<Long> sent,
        List<Long> received,
        boolean inPlace) {
      var stage =
          new Call(
              collective,
              own,
              ranks.size(),
              collective.hasRoot() ? root : 0,
              bytes,
              sent,
              received,
              plan.call.unit(),
              plan.call.commutative(),
              inPlace);
      plan.await();
      Part.among(plan, ranks, input, result).add(Planner.plan(stage, preferred));
    }
  }

  final PlanBuilder plan;
  final Placement placement;

  /** The number of this rank's host. */
  final int host;

  final int leader;
  final boolean leads;
  final Tier local;
  final Tier leaders;
  private final @Nullable String preferred;

  Tiers(Call call, Placement placement, @Nullable String preferred) {
    this.plan = new PlanBuilder(call);
    this.placement = placement;
    this.preferred = preferred;
    List<Integer> chosen = new ArrayList<>();
    for (List<Integer> ranks : placement.hosts) {
      chosen.add(leaderOf(ranks, call));
    }
    host = placement.hostOf(call.rank());
    leader = chosen.get(host);
    leads = leader == call.rank();
    local = new Tier(placement.hosts.get(host), leader);
    leaders = new Tier(chosen, call.root());
  }

  /** A root leads its host. In a scan the last rank does, since it learns the host's total. */
  static int leaderOf(List<Integer> ranks, Call call) {
    if (call.collective() == Collective.SCAN || call.collective() == Collective.EXCLUSIVE_SCAN) {
      return ranks.getLast();
    }
    return ranks.contains(call.root()) ? call.root() : ranks.getFirst();
  }

  /** Reserves working space if this rank leads. */
  Place leadersScratch(long bytes) {
    return plan.scratch(leads ? bytes : 0);
  }

  /** Returns the size of the first blocks of a list. */
  static long sum(List<Long> sizes, int count) {
    long sum = 0;
    for (long size : sizes.subList(0, count)) {
      sum += size;
    }
    return sum;
  }

  private static boolean areEqual(List<Long> sizes) {
    return Collections.frequency(sizes, sizes.getFirst()) == sizes.size();
  }
}
