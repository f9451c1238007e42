package dev.cohort.launcher.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.launcher.Binding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
  @TempDir Path system;

  /** The machine has two sockets, each a NUMA domain of two cores with two threads. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0-7   | CORE     | 3 | 0,4 1,5 2,6
          0-7   | HWTHREAD | 3 | 0 1 2
          0-7   | SOCKET   | 4 | 0,1,4,5 0,1,4,5 2,3,6,7 2,3,6,7
          0-7   | NUMA     | 2 | 0,1,4,5 2,3,6,7
          1,3,5 | CORE     | 3 | 1,5 1,5 3
          """)
  void ranksGetWholeUnitsOfWhatIsAllowed(String allowed, Binding binding, int ranks, String lists)
      throws IOException {
    for (int cpu = 0; cpu < 8; cpu++) {
      String socket = cpu % 4 < 2 ? "0-1,4-5" : "2-3,6-7";
      write("cpu" + cpu + "/topology/thread_siblings_list", cpu % 4 + "," + (cpu % 4 + 4));
      write("cpu" + cpu + "/topology/core_siblings_list", socket);
      write("cpu" + cpu + "/node" + cpu % 4 / 2 + "/cpulist", socket);
    }
    assertThat(String.join(" ", new Topology(system, allowed).deal(binding, ranks)))
        .isEqualTo(lists);
  }

  @Test
  void aCoreKnowsItsLastCacheAndItsDomain() throws IOException {
    for (int cpu = 0; cpu < 8; cpu++) {
      String core = cpu % 4 + "," + (cpu % 4 + 4);
      write("cpu" + cpu + "/topology/thread_siblings_list", core);
      write("cpu" + cpu + "/cache/index0/shared_cpu_list", core);
      write("cpu" + cpu + "/cache/index1/shared_cpu_list", cpu % 4 < 2 ? "0-1,4-5" : "2-3,6-7");
      write("cpu" + cpu + "/node0/cpulist", "0-7");
    }
    assertThat(new Topology(system, "1-6").describe())
        .containsExactly(
            new Core(1, "1,5", 0, 0),
            new Core(2, "2,6", 2, 0),
            new Core(3, "3", 2, 0),
            new Core(4, "4", 0, 0));
  }

  private void write(String name, String list) throws IOException {
    Files.createDirectories(system.resolve(name).getParent());
    Files.writeString(system.resolve(name), list + "\n");
  }
}
