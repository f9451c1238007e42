package dev.cohort.launcher.host;

import static java.util.stream.Collectors.joining;

import dev.cohort.launcher.Binding;
import dev.cohort.launcher.LaunchException;
import dev.cohort.mpi.control.Processors;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * How the processors that a job may use fall into cores, NUMA domains and sockets.
 *
 * @param system the folder in which Linux describes the processors
 * @param allowed the list of those that the job may use
 */
record Topology(Path system, String allowed) {
  static final Path SYSTEM = Path.of("/sys/devices/system/cpu");

  /** Returns the number of cores, or of processors where their cores are unknown. */
  int cores(int processors) {
    return allowed.isEmpty() ? processors : Math.min(processors, units(Binding.CORE).size());
  }

  /**
   * Returns the list of processors for each of so many ranks. Ranks have a unit each, and
   * neighbours share if there are too few.
   */
  List<String> deal(Binding binding, int ranks) {
    if (allowed.isEmpty()) {
      throw new LaunchException("binding ranks to processors needs Linux");
    }
    List<BitSet> units = units(binding);
    List<String> lists = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      BitSet unit = units.get(ranks <= units.size() ? rank : rank * units.size() / ranks);
      lists.add(listOf(unit));
    }
    return lists;
  }

  /** Returns the cores, in the order of their numbers. */
  List<Core> describe() {
    List<Core> cores = new ArrayList<>();
    for (BitSet unit : units(Binding.CORE)) {
      int first = unit.nextSetBit(0);
      int cache = Processors.parse(lastCacheOf(first)).nextSetBit(0);
      int numa = Processors.parse(unitOf(first, Binding.NUMA)).nextSetBit(0);
      cores.add(new Core(first, listOf(unit), cache, numa));
    }
    return cores;
  }

  private static String listOf(BitSet processors) {
    return processors.stream().mapToObj(Integer::toString).collect(joining(","));
  }

  /** Linux numbers a processor's caches from the nearest outwards. */
  private String lastCacheOf(int processor) {
    String sharers = unitOf(processor, Binding.SOCKET);
    try {
      for (int index = 0; ; index++) {
        String file = "cpu" + processor + "/cache/index" + index + "/shared_cpu_list";
        sharers = Files.readString(system.resolve(file));
      }
    } catch (IOException noFurtherCache) {
      return sharers;
    }
  }

  private List<BitSet> units(Binding binding) {
    List<BitSet> units = new ArrayList<>();
    BitSet left = Processors.parse(allowed);
    while (!left.isEmpty()) {
      int first = left.nextSetBit(0);
      BitSet unit = Processors.parse(unitOf(first, binding));
      unit.set(first);
      unit.and(left);
      left.andNot(unit);
      units.add(unit);
    }
    return units;
  }

  private String unitOf(int processor, Binding binding) {
    Path folder = system.resolve("cpu" + processor);
    try {
      return switch (binding) {
        case NONE -> allowed;
        case HWTHREAD -> "";
        case CORE -> Files.readString(folder.resolve("topology/thread_siblings_list"));
        case SOCKET -> Files.readString(folder.resolve("topology/core_siblings_list"));
        case NUMA -> domainOf(folder);
      };
    } catch (IOException e) {
      // A sandbox hides the topology. It then seems one socket of cores with one thread each.
      return binding == Binding.CORE ? "" : allowed;
    }
  }

  private String domainOf(Path processor) throws IOException {
    try (DirectoryStream<Path> domains = Files.newDirectoryStream(processor, "node[0-9]*")) {
      for (Path domain : domains) {
        return Files.readString(domain.resolve("cpulist"));
      }
    }
    return allowed;
  }
}
