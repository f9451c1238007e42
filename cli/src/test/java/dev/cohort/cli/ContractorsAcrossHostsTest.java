package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Contractors that are submitted on node1, and go to node2 or to Slurm. */
class ContractorsAcrossHostsTest extends ClusterFixture {
  private static final Path EXAMPLES = Path.of("../examples/contractors").toAbsolutePath();

  @AfterEach
  void stopExecutives() throws Exception {
    for (Run stop : List.of(onNode(1, "executive", "stop"), onNode(2, "executive", "stop"))) {
      assertThat(stop.status()).as(stop.err()).isZero();
    }
  }

  @Test
  void aJobPassesABusyNodeAndADeadOneAndWorksWithAnotherJob() throws Exception {
    onNode(1, "executive", "start", "--processors", "1").quietLines();
    String primes = submit(EXAMPLES.resolve("primes").toString());
    // Only node1 has this copy.
    String census = "/dev/shm/census";
    on(1, List.of("cp", "-r", EXAMPLES.resolve("census").toString(), census)).quietLines();
    String id = submit("--nodes", "node1,node3,node2,root@node2", census);
    on(1, List.of("rm", "-r", census)).quietLines();

    assertThat(onNode(1, "logs", "-f", id).quietLines())
        .startsWith("4 primes below 10")
        .endsWith("9592 primes below 100000");
    onNode(1, "logs", "-f", primes).quietLines();
    assertThat(onNode(1, "jobs", id).quietLines().stream().skip(4))
        .map(line -> String.join(" ", List.of(line.split(" +", -1)).subList(2, 4)))
        .containsExactly(
            "queued node1", "skipped node3", "forwarded node2", "started node2", "ended node2");
    assertThat(onNode(1, "nodes").quietLines())
        .map(line -> String.join(" ", List.of(line.split(" +", -1)).subList(0, 2)))
        .containsExactly("NODE STATE", "node1 up", "node3 down", "node2 up");
  }

  @Test
  void aJobSurvivesKill9OfTheExecutiveThatSentIt() throws Exception {
    onNode(1, "executive", "start", "--processors", "0").quietLines();
    String id =
        submit("--nodes", "node2", "-cp", PROGRAMS, Contractors.Gated.class.getName(), "far");
    String pid = Files.readString(work.resolve("state/hosts/node1/executive.pid")).strip();
    ProcessHandle.of(Long.parseLong(pid)).orElseThrow().destroyForcibly();
    write("far.go", "");
    assertThat(onNode(1, "logs", "-f", id).quietLines())
        .singleElement()
        .asString()
        .startsWith("far ");
    assertThat(work.resolve("far.ran")).hasContent("ran");

    Path files = work.resolve("state/hosts/node2/jobs").resolve(id);
    assertThat(files).isNotEmptyDirectory();
    onNode(1, "forget", "--days", "0").quietLines();
    assertThat(files).doesNotExist();
  }

  @Test
  void slurmTakesTheSameContractors() throws Exception {
    String id =
        submit(
            "--slurm",
            "--nodes",
            "node2",
            "-cp",
            PROGRAMS,
            Contractors.Gated.class.getName(),
            "held");
    write("shouter/contractor.toml", Contractors.SHOUTER);
    assertThat(onNode(1, "submit", "--slurm", "-n", "5", "shouter").failure(1))
        .contains("node1 has only 4");
    write("input", "hi");
    Run call = onNode(1, "submit", "--slurm", "--input", "input", "--result", "result", "shouter");
    assertThat(call.status()).as(call.err()).isZero();
    assertThat(work.resolve("result")).hasContent("0HI1HI");

    Run follower = onNode(1, "logs", "-f", id);
    ProcessHandle worker = follower.awaitProcesses("held").getFirst();
    assertThat(onNode(1, "jobs").quietLines())
        .as("the heading, and the two jobs that were not refused")
        .hasSize(3)
        .anyMatch(line -> line.matches(id + " +running +1 +node2 .*"));
    assertThat(onNode(1, "cancel", id).status()).isZero();
    assertThat(follower.failure(130)).contains("the job was cancelled");
    follower.await("the worker to die", () -> Run.isGone(worker));
  }

  private String submit(String... words) throws Exception {
    return on(1, join(cohortCommand("submit"), words)).quietLines().getFirst();
  }

  private Run onNode(int node, String... words) throws Exception {
    return on(node, cohortCommand(words));
  }
}
