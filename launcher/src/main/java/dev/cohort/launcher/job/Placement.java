package dev.cohort.launcher.job;

import dev.cohort.launcher.Host;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.LaunchException;
import dev.cohort.launcher.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Deals ranks to a list of hosts: first to free slots, then in proportion to the slots. */
final class Placement {
  private static final int MOST_RANKS = 100_000;

  private final List<Host> hosts = new ArrayList<>();
  private final boolean byHost;
  private final int[] used;

  private Placement(List<Host> listed, Mapping mapping, ToIntFunction<Host> cores) {
    for (Host host : listed) {
      int slots = mapping.ranksPerHost() > 0 ? mapping.ranksPerHost() : host.slots();
      hosts.add(host.withSlots(slots == Host.CORES ? cores.applyAsInt(host) : slots));
    }
    byHost = mapping.byHost();
    used = new int[hosts.size()];
  }

  /** Returns, for each of a job's programs, the host of each of its ranks. */
  static List<List<Host>> of(JobRequest request, ToIntFunction<Host> cores) {
    Placement common = null;
    List<List<Host>> placed = new ArrayList<>();
    int room = MOST_RANKS;
    for (JobPart part : request.parts()) {
      Placement pool = part.hosts().isEmpty() ? common : null;
      if (pool == null) {
        pool = new Placement(hostsOf(part, request), request.mapping(), cores);
        common = part.hosts().isEmpty() ? pool : common;
      }
      long ranks = part.ranks() == JobPart.ALL_SLOTS ? pool.freeSlots() : part.ranks();
      if (ranks == 0) {
        throw new LaunchException("no slot is left for " + part.command().program());
      }
      if (ranks > room) {
        throw new LaunchException("a job may have at most " + MOST_RANKS + " ranks");
      }
      placed.add(pool.take((int) ranks));
      room -= (int) ranks;
    }
    return placed;
  }

  /** Returns the hosts from which a program's are chosen. */
  static List<Host> hostsOf(JobPart part, JobRequest request) {
    List<Host> listed = part.hosts().isEmpty() ? request.cluster().hosts() : part.hosts();
    int slots = part.ranks() == JobPart.ALL_SLOTS ? Host.CORES : 1;
    return listed.isEmpty() ? List.of(new Host(Host.LOCAL, slots)) : listed;
  }

  private long freeSlots() {
    long free = 0;
    for (int i = 0; i < used.length; i++) {
      free += Math.max(0, hosts.get(i).slots() - used[i]);
    }
    return free;
  }

  private List<Host> take(int ranks) {
    List<Integer> chosen = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      int best = -1;
      for (int i = 0; i < used.length; i++) {
        if (used[i] < hosts.get(i).maxSlots() && (best < 0 || comesBefore(i, best))) {
          best = i;
        }
      }
      if (best < 0) {
        throw new LaunchException(
            "cannot place " + ranks + " ranks: the hosts' max_slots leave room for " + rank);
      }
      used[best]++;
      chosen.add(best);
    }
    if (!byHost) {
      // Neighbours in rank talk most, so each host has a run of them.
      chosen.sort(null);
    }
    List<Host> placed = new ArrayList<>();
    for (int index : chosen) {
      placed.add(hosts.get(index));
    }
    return placed;
  }

  /** Tells whether the next rank should go to a host and not to one that is earlier in the list. */
  private boolean comesBefore(int later, int earlier) {
    long laterSlots = hosts.get(later).slots();
    long earlierSlots = hosts.get(earlier).slots();
    if (used[earlier] < earlierSlots) {
      return byHost && used[later] < laterSlots && used[later] < used[earlier];
    }
    return used[later] * earlierSlots < used[earlier] * laterSlots;
  }
}
