package dev.cohort.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it sends signals")
class LiveJobTest extends CommandFixture {
  @Test
  void aJobIsListedAndInspectedThoughItsRanksAreElsewhereAndOneIsStopped() throws Exception {
    useOwnCache();
    List<String> command = runCommand("-H far:2", ClusterPrograms.Lingers.class);
    command.addAll(command.indexOf("-H"), List.of("--ssh", "sh -c 'COHORT_TMPDIR=$PWD sh'"));
    Run run = start(command).reading();
    signal("STOP", run.awaitProcesses("rank0", "rank1").getLast());

    List<String> table = cohort("ps").quietLines();
    assertThat(table).hasSize(2);
    assertThat(table.getLast()).matches("\\w{6} +2 +0:0\\d:\\d\\d  .*Lingers");
    assertThat(cohort("inspect", table.getLast().substring(0, 6)).quietLines())
        .satisfiesExactly(
            line -> assertThat(line).contains("rank 0", "has not started MPI"),
            line -> assertThat(line).contains("rank 1", "does not answer"));

    run.process.toHandle().destroy();
    assertThat(run.failure(143)).isEmpty();
    assertThat(cohort("inspect", "gone").failure(1)).contains("you have no job gone");
  }

  @Test
  void aRankWaitsForADebuggerOnLoopback() throws Exception {
    Run run = start(runCommand("-n 2 --debug 1", Programs.Echo.class)).reading();
    run.await("the address", () -> run.err().endsWith("\n"));
    assertThat(run.err()).startsWith("cohort: rank 1 waits for a debugger at 127.0.0.1:");
    int port = Integer.parseInt(run.err().replaceAll("(?s).*:(\\d+) on .*", "$1"));
    byte[] handshake = "JDWP-Handshake".getBytes(US_ASCII);
    try (Socket debugger = new Socket(InetAddress.ofLiteral("127.0.0.1"), port)) {
      debugger.getOutputStream().write(handshake);
      assertThat(debugger.getInputStream().readNBytes(handshake.length)).isEqualTo(handshake);
      // The event of the JVM's start. A debugger that leaves after it lets the JVM go on.
      assertThat(debugger.getInputStream().read()).isNotNegative();
      assertThat(run.out()).doesNotContain("/2");
    }
    assertThat(run.status()).isZero();
    assertThat(run.out().lines()).contains("0/2 []", "1/2 []");
  }

  @Test
  void aRankThatTheJobLacksCannotBeDebugged() throws Exception {
    assertThat(start(runCommand("-n 2 --debug 2", Programs.Echo.class)).failure(1))
        .isEqualTo("cohort: there is no rank 2 to debug among 2\n");
  }
}
