package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Jobs on two hosts, through the real ssh. {@link AgentTest} has what needs no second host. */
class SshTest extends ClusterFixture {
  @Test
  void programsOnBothHostsAreOneWorldAndGetTheirArgumentsAsTyped() throws Exception {
    String where = ClusterPrograms.Where.class.getName();
    String[] words = {"a  b", "it's \"$HOME\" `x`", "", ":", "-n", "2", where, "*"};
    write("hosts", "node2 slots=2\nnode1 slots=1\n");
    assertThat(runOnHosts("--hostfile hosts -n 1", ClusterPrograms.Where.class, words).quietLines())
        .containsExactlyInAnyOrder(
            "0/3 node2 [a  b, it's \"$HOME\" `x`, ]", "1/3 node2 [*]", "2/3 node1 [*]");
  }

  @Test
  void theStoreSpansHostsAndTwoNamesOfOneHostAreOne() throws Exception {
    String options = "--hosts root@node1,node2,root@10.77.0.1 -n 3 --map-by node";
    assertThat(runOnHosts(options, ClusterPrograms.Store.class).quietLines())
        .containsExactlyInAnyOrder(
            "0 node1 program=0 here=2 one=false rwx------",
            "1 node2 program=0 here=1 one=false rwx------",
            "2 node1 program=0 here=2 one=false rwx------");
  }

  @Test
  void whatOnlyTheLauncherHasIsStagedOnceInAHomeThatHostsShare() throws Exception {
    write("app/note.txt", "one");
    write("app/.secret", "key");
    write("far/far.txt", "two");
    write("classes/three.txt", "three");
    write("manifest", "Class-Path: ../deep/far.jar\n");
    write(
        "app/Main.java",
        """
        void main() throws Exception {
          for (var name : List.of("/note.txt", "/far.txt", "/three.txt")) {
            IO.print(new String(getClass().getResourceAsStream(name).readAllBytes()) + " ");
          }
          IO.println();
        }
        """);
    jar("app/deep/far.jar", "-C", work + "/far", ".");
    jar("app/lib/near.jar", "-m", work + "/manifest");
    String copy = "cp -R app classes /dev/shm && cd /dev/shm/app && exec \"$@\"";
    List<String> command =
        cohortCommand("run", "-H", "root@node1,node2", "-cp", "lib/*:../classes", "Main.java");
    command.addAll(0, List.of("sh", "-c", copy, "sh"));

    assertThat(on(1, command).quietLines()).containsExactly("one two three ", "one two three ");
    List<Path> staged = filesAtHome();
    assertThat(staged).noneMatch(file -> file.toString().matches(".*(part-|secret).*"));
    assertThat(on(1, command).quietLines()).hasSize(2);
    assertThat(filesAtHome()).isEqualTo(staged);
    write("classes/three.txt", "THREE");
    assertThat(on(1, command).quietLines()).containsExactly("one two THREE ", "one two THREE ");
  }

  @Test
  void aKilledRankOnAnotherHostIsNamed() throws Exception {
    Run run = runOnHosts("--hosts node1,node2", Programs.Waits.class, "inside");
    List<ProcessHandle> ranks = run.awaitProcesses("rank0", "rank1", "child");
    ranks.get(1).destroyForcibly();
    assertThat(run.failure(137)).isEqualTo("cohort: rank 1 was killed by SIGKILL (status 137)\n");
    assertThat(Run.isGone(ranks.getFirst())).isTrue();
  }

  @Test
  void ctrlCEndsAllRanksBeforeTheLauncherAndBringsTheirLastWords() throws Exception {
    // As on a terminal, the signal goes to a process group, ssh included.
    List<String> command = runCommand("--hosts node1,node2", ClusterPrograms.Lingers.class);
    command.addAll(0, List.of("perl", "-e", "setpgrp; $SIG{INT} = 'DEFAULT'; exec @ARGV"));
    Run run = on(1, command);
    List<ProcessHandle> ranks = run.awaitProcesses("rank0", "rank1");
    start(List.of("sh", "-c", "kill -s INT -- -" + run.process.pid())).quietLines();
    assertThat(run.failure(130)).isEmpty();
    assertThat(ranks).allMatch(Run::isGone);
    assertThat(run.out().lines()).contains("bye0", "bye1");
  }

  @Test
  void aKilledLauncherLeavesNothing() throws Exception {
    Run run = runOnHosts("--hosts node2:2", Programs.Waits.class, "inside");
    List<ProcessHandle> processes = run.awaitProcesses("rank0", "rank1", "child");
    run.process.toHandle().destroyForcibly();
    run.await("all to go", () -> processes.stream().allMatch(Run::isGone));
  }

  @Test
  void aCutLinkEndsTheJobButAStalledRankDoesNot() throws Exception {
    Run stalled = runOnHosts("--hosts root@node1", Programs.Sleeps.class);
    Run cut = runOnHosts("--hosts node1,node2", ClusterPrograms.Lingers.class);
    signal("STOP", stalled.awaitProcesses("rank").getFirst());
    List<ProcessHandle> ranks = cut.awaitProcesses("rank0", "rank1");
    hosts("cut").quietLines();

    assertThat(cut.process.waitFor(Duration.ofSeconds(30))).isTrue();
    assertThat(cut.failure(1)).startsWith("cohort: lost the host node2: it has been silent");
    cut.await("both sides to end their ranks", () -> ranks.stream().allMatch(Run::isGone));
    assertThat(stalled.process.isAlive()).isTrue();
    stalled.process.toHandle().destroy();
    assertThat(stalled.failure(143)).isEmpty();
  }

  @Test
  void aRankOnOneHostSpawnsOnAnother() throws Exception {
    String child = SpawnPrograms.Here.class.getName();
    Run run = runOnHosts("--hosts node2", SpawnPrograms.Releases.class, "node1,node2", "2", child);
    assertThat(run.quietLines()).containsExactlyInAnyOrder("child on node1", "child on node2");
  }

  private void jar(String name, String... words) throws Exception {
    Files.createDirectories(work.resolve(name).getParent());
    String[] all = join(List.of("-c", "-f", work + "/" + name), words).toArray(String[]::new);
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, all))
        .isZero();
  }

  private static List<Path> filesAtHome() throws Exception {
    try (Stream<Path> files = Files.walk(HOSTS.resolve("home"))) {
      return files.sorted().toList();
    }
  }
}
