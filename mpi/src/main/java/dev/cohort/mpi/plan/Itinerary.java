package dev.cohort.mpi.plan;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way of short blocks between hosts in a gatherv, scatterv or alltoallv. Only a block's two
 * ends know its size, so no plan can bundle such blocks. They travel with labels instead, in three
 * legs: to the leader of their host, to the leader of the other host, and to their rank. In each
 * leg, one bundle goes to each destination, even if it is empty.
 */
public final class Itinerary {
  public static final int LEGS = 3;

  /** Bounds what a leader holds in an all-to-all. */
  private static final long MOST_HELD_BYTES = 8 << 20;

  private final Call call;
  private final int[] leaderOf;
  private final List<List<Integer>> destinations = new ArrayList<>();
  private final List<List<Integer>> sources = new ArrayList<>();
  private final long longestBlock;

  private Itinerary(Call call, Placement placement) {
    this.call = call;
    leaderOf = new int[call.size()];
    List<Integer> leaders = new ArrayList<>();
    for (List<Integer> host : placement.hosts) {
      leaders.add(Tiers.leaderOf(host, call));
      for (int rank : host) {
        leaderOf[rank] = leaders.getLast();
      }
    }
    int leader = leaderOf[call.rank()];
    boolean leads = leader == call.rank();
    List<Integer> none = List.of();
    List<Integer> led = leads ? placement.hosts.get(placement.hostOf(leader)) : none;
    addLeg(List.of(leader), led, true, true);
    addLeg(leads ? leaders : none, leads ? leaders : none, true, false);
    addLeg(led, List.of(leader), false, false);
    long blocks = (long) call.size() * placement.mostRanksOnHost();
    longestBlock =
        call.collective() == Collective.ALL_TO_ALLV
            ? Math.min(ByHost.LONGEST_TRADED, MOST_HELD_BYTES / blocks)
            : ByHost.LONGEST_GATHERED;
  }

  /** Returns this rank's itinerary, or null if the call has none. All ranks agree on which. */
  public static @Nullable Itinerary of(Call call, Placement placement) {
    return switch (call.collective()) {
      case GATHERV, SCATTERV, ALL_TO_ALLV ->
          placement.isFlat() || call.betweenGroups() ? null : new Itinerary(call, placement);
      default -> null;
    };
  }

  /** Keeps the pairs between which a block can pass, by whether each end has its blocks' sender. */
  private void addLeg(List<Integer> to, List<Integer> from, boolean atStart, boolean staysAtStart) {
    int self = call.rank();
    destinations.add(
        to.stream()
            .filter(r -> r != self && passes(self, atStart) && passes(r, staysAtStart))
            .toList());
    sources.add(
        from.stream()
            .filter(r -> r != self && passes(r, atStart) && passes(self, staysAtStart))
            .toList());
  }

  /** Tells whether a rank may have blocks that leave its host, or else that come to it. */
  private boolean passes(int rank, boolean leaving) {
    if (!call.collective().hasRoot()) {
      return true;
    }
    boolean fromRoot = call.collective() == Collective.SCATTERV;
    return leaving == fromRoot ? rank == call.root() : leaderOf[rank] != call.root();
  }

  /** Returns the ranks to which this one sends a bundle in a leg. */
  public List<Integer> destinations(int leg) {
    return destinations.get(leg);
  }

  /** Returns the ranks that send this one a bundle in a leg. */
  public List<Integer> sources(int leg) {
    return sources.get(leg);
  }

  /** Returns where a block that this rank holds is after a leg, on its way to a rank. */
  public int stop(int leg, int destination) {
    return leg == 0 ? leaderOf[call.rank()] : leg == 1 ? leaderOf[destination] : destination;
  }

  /** Tells whether a rank is on another host. */
  public boolean isDistant(int rank) {
    return leaderOf[rank] != leaderOf[call.rank()];
  }

  /** Tells whether this rank's block for another goes this way, and not straight there. */
  public boolean takes(int destination, long bytes) {
    return isDistant(destination) && bytes <= longestBlock;
  }
}
