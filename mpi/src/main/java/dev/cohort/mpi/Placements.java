package dev.cohort.mpi;

import dev.cohort.mpi.engine.Members;
import dev.cohort.mpi.plan.Placement;
import dev.cohort.mpi.transport.route.Hosts;
import java.util.HashMap;
import java.util.Map;

/** Finds which ranks of a group share a host. All of them find the same. */
final class Placements {
  private Placements() {}

  static Placement of(Rank owner, Members group) {
    Hosts hosts = owner.router.hosts();
    Members world = owner.world.context.local();
    int[] labels = new int[group.size()];
    for (int member = 0; member < labels.length; member++) {
      int rank = world.rankOf(group.peer(member));
      if (rank == Members.NONE) {
        return ofSeveralJobs(owner, group);
      }
      labels[member] = hosts.of(rank);
    }
    return owner.router.isCrowd() ? Placement.CROWD : Placement.of(labels);
  }

  private static Placement ofSeveralJobs(Rank owner, Members group) {
    Members world = owner.world.context.local();
    Map<String, Integer> firstOnHost = new HashMap<>();
    int[] labels = new int[group.size()];
    for (int member = 0; member < labels.length; member++) {
      int peer = group.peer(member);
      int rank = world.rankOf(peer);
      String host =
          rank == Members.NONE
              ? owner.engine.guests().hostOf(peer)
              : owner.relations().hostOf(rank);
      labels[member] = firstOnHost.merge(host, member, Math::min);
    }
    return Placement.of(labels);
  }
}
