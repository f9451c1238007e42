package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Runs commands on the two hosts of {@code scripts/two-hosts}, with sshd and Slurm. All tests of a
 * JVM share one pair, which goes when the JVM does. Without root they are skipped.
 */
@Tag("cluster")
@EnabledOnOs(OS.LINUX)
abstract class ClusterFixture extends CommandFixture {
  static final Path HOSTS =
      Path.of(System.getProperty("java.io.tmpdir"), "two-hosts-" + UUID.randomUUID());

  private static final String SCRIPT = Path.of("../scripts/two-hosts").toAbsolutePath().toString();

  /** The end of its input stops the hosts, even if this JVM is killed. */
  private static Process keeper;

  @BeforeAll
  static synchronized void startHosts() throws Exception {
    assumeTrue(new ProcessBuilder(SCRIPT, "ready").start().waitFor() == 0, "no test hosts here");
    if (keeper == null) {
      String life = "trap '' INT HUP; \"$0\" up && \"$0\" slurm; echo $?; cat; \"$0\" down";
      ProcessBuilder builder = new ProcessBuilder("sh", "-c", life, SCRIPT);
      builder.environment().put("TWO_HOSTS", HOSTS.toString());
      keeper = builder.redirectErrorStream(true).start();
      assertThat(keeper.inputReader().readLine()).as("starting the hosts").isEqualTo("0");
    }
  }

  @BeforeEach
  void useEachHostsOwnMemory() {
    environment.put("TWO_HOSTS", HOSTS.toString());
    environment.put("COHORT_TMPDIR", "");
  }

  @AfterEach
  void noHostKeepsAFolder() throws Exception {
    Run waiter = hosts("mend");
    waiter.quietLines();
    for (int node = 1; node <= 2; node++) {
      String sshd = Files.readString(HOSTS.resolve("node" + node + "/sshd.pid")).strip();
      Path memory = Path.of("/proc", sshd, "root/dev/shm");
      waiter.await(
          "node" + node + " to remove its folders",
          () -> memory.toFile().list((_, name) -> name.startsWith("cohort-")).length == 0);
    }
  }

  /** Runs a subcommand of the script, such as {@code cut}. */
  Run hosts(String... words) throws IOException {
    return start(join(List.of(SCRIPT), words)).reading();
  }

  /** Starts a command on node1 or node2, as the very process that is returned. */
  Run on(int node, List<String> command) throws IOException {
    List<String> words = new ArrayList<>(List.of(SCRIPT, "on", "" + node));
    words.addAll(command);
    return start(words).reading();
  }

  /** Runs {@code cohort run} on node1, with options that spaces divide, on a test's program. */
  Run runOnHosts(String options, Class<?> program, String... arguments) throws IOException {
    return on(1, runCommand(options, program, arguments));
  }
}
