package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.cli.MeetingPrograms.Calls;
import dev.cohort.cli.MeetingPrograms.Grows;
import dev.cohort.cli.MeetingPrograms.Serves;
import org.junit.jupiter.api.Test;

class MeetingAcrossHostsTest extends ClusterFixture {
  @Test
  void aJobGrowsOnBothHosts() throws Exception {
    assertThat(runOnHosts("-n 1", Grows.class, "node2:1,node1:1").quietLines())
        .containsExactly("[node1, node2, node1, node1] [4]");
  }

  @Test
  void aServerOutlivesAClientOnAnotherHost() throws Exception {
    Run server = runOnHosts("--hosts node1,node2", Serves.class, "2");
    server.await("the port", () -> server.out().contains("open"));
    Run doomed = on(2, launchCommand(1, Calls.class, "stall"));
    doomed.awaitProcesses("client").getFirst().destroyForcibly();
    assertThat(on(2, launchCommand(2, Calls.class, "21")).quietLines()).isEmpty();
    assertThat(server.quietLines()).hasSize(5).filteredOn(line -> line.equals("sum 42")).hasSize(2);
    assertThat(server.out()).contains("PROC_ABORTED", "rank 0 of the other job is lost");
    assertThat(doomed.status()).isNotZero();
  }
}
