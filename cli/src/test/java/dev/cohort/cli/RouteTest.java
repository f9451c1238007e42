package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Ranks find each other on real networks, and notice when those fail. */
@Tag("cluster")
@EnabledOnOs(OS.LINUX)
class RouteTest extends CommandFixture {
  private static final String ONE_EACH = "--hosts left:1,right:1";

  /** Prints the number of ranks in all, and of those that share memory. */
  static class Count {
    void main() {
      Mpi.run(
          world -> {
            try (Comm host = world.splitShared(0)) {
              IO.println(world.allReduce(1, Op.SUM) + " " + host.size());
            }
          });
    }
  }

  /** Once a file exists, rank 0 sends more than the sockets hold. */
  static class Flood {
    static void main(String[] arguments) {
      Mpi.run(
          world -> {
            if (arguments[0].equals("connected")) {
              world.barrier();
            }
            IO.println("rank" + world.rank() + " " + ProcessHandle.current().pid());
            while (world.rank() == 0 && !Files.exists(Path.of(arguments[1]))) {
              Thread.sleep(20);
            }
            for (int message = 0; message < 200; message++) {
              world.broadcast(Buf.of(new byte[100_000]), 0);
            }
          });
    }
  }

  @BeforeAll
  static void needNamespaces() throws Exception {
    var ready = new ProcessBuilder("../scripts/two-hosts", "ready");
    assumeTrue(ready.start().waitFor() == 0, "no test hosts here");
  }

  /** Returns the routes that a job of one rank on each host has printed. */
  private static String routes(Wired hosts, String options) throws Exception {
    Run run = hosts.run(ONE_EACH + " --verbose" + options, Count.class);
    String routes = run.failure(0);
    assertThat(run.out().lines()).containsExactly("2 1", "2 1");
    return routes;
  }

  @Test
  void theFastestInterfaceThatWorksWinsUnlessTheUserChooses() throws Exception {
    var hosts = new Wired(this);
    hosts.bridge("docker0", "172.17.0.1/16");
    hosts.cable("slow", "10.1.0.#/24");
    hosts.cable("fast", "10.2.0.#/24");
    hosts.cable("dead", "10.3.0.#/24");
    hosts.speed("slow", 1000);
    hosts.speed("fast", 2500);
    hosts.cut("dead", "10.3.0.#");
    assertThat(routes(hosts, ""))
        .containsPattern("rank 0 reaches rank 1 on right by TCP, from 10.2.0.1:\\d+ to 10.2.0.2");
    assertThat(routes(hosts, " --interface slow --ports 40000-40001"))
        .containsPattern("from 10.1.0.1:\\d+ to 10.1.0.2")
        .contains(":40000");
  }

  @Test
  void aJobMixesSharedMemoryWithIpv6() throws Exception {
    var hosts = new Wired(this);
    hosts.cable("eth0", "fd00::#/64");
    Run run = hosts.run("--hosts left:2,right:1 --verbose", Count.class);
    assertThat(run.failure(0)).contains("ranks [0, 1] share memory", "to [fd00:0:0:0:0:0:0:2]:");
    assertThat(run.out().lines()).containsExactlyInAnyOrder("3 2", "3 2", "3 1");
  }

  @Test
  void linkLocalAddressesAreEnough() throws Exception {
    var hosts = new Wired(this);
    hosts.cable("eth0", "fe80::#/64");
    assertThat(routes(hosts, "")).contains("to [fe80:0:0:0:0:0:0:2%");
  }

  @Test
  void anUnreachablePeerIsAnErrorThatListsTheAddresses() throws Exception {
    var hosts = new Wired(this);
    hosts.bridge("docker0", "172.17.0.1/16");
    hosts.bridge("island", "10.#.0.1/24");
    assertThat(hosts.run(ONE_EACH, Count.class).failure(1))
        .containsPattern(
            "cannot reach rank . on (left|right): tried 10.[12].0.1:\\d+ \\(.+\\), 172.17.0.1:");
  }

  /** The five jobs run at once, since each takes the kernel 20 s. */
  @Test
  void aCutLinkEndsAJobButAStoppedRankDoesNot() throws Exception {
    record Job(Wired hosts, Run run) {}
    Job[] jobs = new Job[5];
    for (int i = 0; i < jobs.length; i++) {
      var hosts = new Wired(this);
      hosts.cable("eth0", "10.1.0.#/24");
      String state = i % 4 == 0 ? "unconnected" : "connected";
      jobs[i] = new Job(hosts, hosts.run(ONE_EACH, Flood.class, state, "go" + i));
    }
    for (Job job : jobs) {
      job.run.awaitProcesses("rank0", "rank1");
    }
    // Job 0 never talks, job 1 has data in flight, and the receivers of the others are stopped.
    for (int i = 2; i < jobs.length; i++) {
      signal("STOP", jobs[i].run.awaitProcesses("rank1").getFirst());
      write("go" + i, "");
    }
    long stopped = System.nanoTime();
    Thread.sleep(500);
    long cut = System.nanoTime();
    for (int i = 0; i <= 2; i++) {
      jobs[i].hosts.cut("eth0", "10.1.0.#");
    }
    write("go1", "");
    for (int i = 0; i <= 2; i++) {
      assertThat(jobs[i].run.failure(1)).containsPattern("rank (1 on right|0 on left): ");
    }
    assertThat(Duration.ofNanos(System.nanoTime() - cut)).isLessThan(Duration.ofSeconds(30));
    Thread.sleep(Duration.ofSeconds(21).minusNanos(System.nanoTime() - stopped));
    for (int i = 3; i < jobs.length; i++) {
      signal("CONT", jobs[i].run.awaitProcesses("rank1").getFirst());
      assertThat(jobs[i].run.quietLines()).hasSize(2);
    }
  }
}
