package dev.cohort.mpi.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Which ranks of a group are on one host. Hosts count from 0, in the order of their first ranks.
 */
public final class Placement {
  /** For a group whose hosts are of no use to a plan: one for all ranks, or one for each. */
  public static final Placement FLAT = new Placement(List.of());

  /** For a group on one host, whose ranks take turns on too few processors. */
  public static final Placement CROWD = new Placement(List.of());

  /** Each host's ranks, in order. */
  final List<List<Integer>> hosts;

  /** All ranks, host by host. */
  final List<Integer> order = new ArrayList<>();

  private Placement(List<List<Integer>> hosts) {
    this.hosts = hosts;
    for (List<Integer> host : hosts) {
      order.addAll(host);
    }
  }

  /** Takes a number for each rank, which is the same for the ranks of a host. */
  public static Placement of(int[] labels) {
    Map<Integer, List<Integer>> byLabel = new LinkedHashMap<>();
    for (int rank = 0; rank < labels.length; rank++) {
      List<Integer> host = byLabel.get(labels[rank]);
      if (host == null) {
        host = new ArrayList<>();
        byLabel.put(labels[rank], host);
      }
      host.add(rank);
    }
    return byLabel.size() == 1 || byLabel.size() == labels.length
        ? FLAT
        : new Placement(List.copyOf(byLabel.values()));
  }

  boolean isFlat() {
    return hosts.isEmpty();
  }

  /** Tells whether each host holds consecutive ranks, so that host order is rank order. */
  boolean isConsecutive() {
    for (int place = 0; place < order.size(); place++) {
      if (order.get(place) != place) {
        return false;
      }
    }
    return true;
  }

  int hostOf(int rank) {
    int host = 0;
    while (!hosts.get(host).contains(rank)) {
      host++;
    }
    return host;
  }

  int mostRanksOnHost() {
    int most = 0;
    for (List<Integer> host : hosts) {
      most = Math.max(most, host.size());
    }
    return most;
  }
}
