package dev.cohort.contractor.queue;

import static java.util.stream.Collectors.joining;

import dev.cohort.contractor.Shape;
import dev.cohort.launcher.host.Allotment;
import dev.cohort.launcher.host.Core;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The processors that a node has for jobs, and the choice among them.
 *
 * @param cores the processors, in the order of their numbers
 */
public record Machine(List<Core> cores) {
  /** Returns so many of the real cores or, if there are too few, ones that exist only in name. */
  public static Machine of(int processors, List<Core> real) {
    return new Machine(
        processors <= real.size()
            ? real.subList(0, processors)
            : IntStream.range(0, processors).mapToObj(n -> new Core(n, "", 0, 0)).toList());
  }

  /** Tells whether ranks can be bound to the processors. */
  public boolean binds() {
    return !cores.isEmpty() && !cores.getFirst().threads().isEmpty();
  }

  /** Returns what the launcher is told of some of the processors. */
  public Allotment allot(List<Integer> processors) {
    String threads =
        cores.stream()
            .filter(core -> binds() && processors.contains(core.number()))
            .map(Core::threads)
            .collect(joining(","));
    return new Allotment(processors.size(), Math.max(cores.size(), processors.size()), threads);
  }

  /** Says why even the idle machine could not hold a job, or nothing if it could. */
  String misfit(Needs needs) {
    if (needs.processors() > cores.size()) {
      return "has only " + cores.size();
    }
    int most = gaps(needs.shape(), Set.of()).stream().mapToInt(List::size).max().orElse(0);
    return needs.shape() == Shape.SCATTERED || needs.processors() <= most
        ? ""
        : "has only " + most + " in one " + (needs.shape() == Shape.NUMA ? "NUMA domain" : "cache");
  }

  /**
   * Chooses by best fit: the smallest gap that holds the job. A scattered job that no gap holds
   * fills the smallest ones. Returns no processors if the job must wait.
   */
  List<Integer> choose(Needs needs, Set<Integer> taken) {
    int count = needs.processors();
    List<List<Integer>> gaps = gaps(needs.shape(), taken);
    gaps.sort(Comparator.comparingInt(List::size));
    for (List<Integer> gap : gaps) {
      if (gap.size() >= count) {
        return List.copyOf(gap.subList(0, count));
      }
    }
    List<Integer> pieces = gaps.stream().flatMap(List::stream).limit(count).sorted().toList();
    return needs.shape() == Shape.SCATTERED && pieces.size() == count ? pieces : List.of();
  }

  /** Returns the runs of free processors that are neighbours within a domain. */
  private List<List<Integer>> gaps(Shape shape, Set<Integer> taken) {
    List<List<Integer>> gaps = new ArrayList<>();
    Map<Integer, List<Integer>> open = new HashMap<>();
    for (Core core : cores) {
      int domain = shape == Shape.NUMA ? core.numa() : core.cache();
      if (taken.contains(core.number())) {
        open.remove(domain);
      } else {
        List<Integer> gap = open.computeIfAbsent(domain, _ -> new ArrayList<>());
        if (gap.isEmpty()) {
          gaps.add(gap);
        }
        gap.add(core.number());
      }
    }
    return gaps;
  }
}
