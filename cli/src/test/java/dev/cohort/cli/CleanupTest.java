package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it sends signals")
class CleanupTest extends CommandFixture {
  private Run run;

  /** Rank 0, rank 1, and a child of rank 1. */
  private List<ProcessHandle> processes;

  private void startWaiting(String where) throws IOException {
    run = launch(2, Programs.Waits.class, where);
    processes = run.awaitProcesses("rank0", "rank1", "child");
  }

  @ParameterizedTest
  @ValueSource(strings = {"before", "inside", "after"})
  void ranksCleanUpAfterAKilledLauncher(String where) throws Exception {
    startWaiting(where);
    run.process.toHandle().destroyForcibly();
    awaitAllGone();
  }

  @Test
  void ranksWhoseHeapsWereFullAtFirstGoOnAndEndWithAKilledLauncher() throws Exception {
    run = start(runCommand("-n 2 -Xmx16m", Programs.Recovers.class)).reading();
    processes = run.awaitProcesses("rank0", "rank1");
    assertThat(run.out().lines()).contains("6");
    assertThat(run.err()).isEmpty();
    run.process.toHandle().destroyForcibly();
    awaitAllGone();
  }

  @Test
  void aLauncherThatIsKilledAfterItsRanksLeavesNothing() throws Exception {
    startWaiting("inside");
    signal("STOP", run.process.toHandle());
    processes.forEach(ProcessHandle::destroyForcibly);
    Path folder = jobFolder();
    run.process.toHandle().destroyForcibly();
    run.await("the folder to go", () -> Files.notExists(folder));
  }

  @Test
  void aModuleThatHasNotReachedMpiEndsWithAKilledLauncher() throws Exception {
    String body = "IO.println(\"rank \" + ProcessHandle.current().pid()); Thread.sleep(600_000);";
    String info = write("module-info.java", "module app {}").toString();
    String main =
        write("Main.java", "package app; class Main { void main() throws Exception {" + body + "}}")
            .toString();
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(System.out, System.err, "-d", work + "/out", info, main);
    run = cohort("run", "-n", "1", "-p", "out", "app/app.Main");
    processes = run.awaitProcesses("rank");
    run.process.toHandle().destroyForcibly();
    awaitAllGone();
  }

  @Test
  void aRankThatIsAskedToEndIsNotSaidToHaveChosenIt() throws Exception {
    run = launch(1, Programs.Sleeps.class);
    run.awaitProcesses("rank").getFirst().destroy();
    assertThat(run.failure(143)).isEqualTo("cohort: rank 0 was killed by SIGTERM (status 143)\n");
  }

  @Test
  void aRankThatIsKilledAfterItsMainIsNotSaidToHaveChosenIt() throws Exception {
    run = launch(1, Programs.SleepsInItsHook.class);
    run.awaitProcesses("rank").getFirst().destroyForcibly();
    assertThat(run.failure(137)).isEqualTo("cohort: rank 0 was killed by SIGKILL (status 137)\n");
  }

  @Test
  void aKilledRankEndsTheJobAndItsChild() throws Exception {
    startWaiting("inside");
    // The launcher looks for the ranks' children only now and then.
    Thread.sleep(2500);
    processes.get(1).destroyForcibly();
    assertThat(run.failure(137)).isEqualTo("cohort: rank 1 was killed by SIGKILL (status 137)\n");
    awaitAllGone();
  }

  @Test
  void ctrlCEndsTheJobSilently() throws Exception {
    // A shell starts background jobs with this signal ignored, and a JVM then leaves it so.
    List<String> heeding = List.of("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec @ARGV");
    String[] command = launchCommand(2, Programs.Waits.class, "inside").toArray(String[]::new);
    run = start(join(heeding, command)).reading();
    processes = run.awaitProcesses("rank0", "rank1", "child");
    signal("INT", run.process.toHandle(), processes.get(0), processes.get(1));
    assertThat(run.failure(130)).isEmpty();
    awaitAllGone();
  }

  @Test
  void endingTheLauncherEndsAStoppedRank() throws Exception {
    startWaiting("inside");
    signal("STOP", processes.getFirst());
    run.process.toHandle().destroy();
    assertThat(run.failure(143)).isEmpty();
    awaitAllGone();
  }

  @Test
  void theNextJobSweepsADeadJobsFolderButNoLiveOne() throws Exception {
    startWaiting("inside");
    Path folder = jobFolder();
    assertThat(launch(1, Programs.Echo.class).quietLines()).hasSize(1);
    assertThat(folder).exists();

    signal("STOP", run.process.toHandle(), processes.get(0), processes.get(1));
    run.kill();
    awaitAllGone();
    run.process.waitFor();
    assertThat(folder).exists();
    assertThat(launch(1, Programs.Echo.class).quietLines()).hasSize(1);
    assertThat(folder).doesNotExist();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aJobIsPrivateAndOpensNoNetworkPort() throws Exception {
    startWaiting("inside");
    assertThat(Files.getPosixFilePermissions(jobFolder()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    for (ProcessHandle jvm : List.of(run.process.toHandle(), processes.get(0), processes.get(1))) {
      run.await("a socket", () -> !socketInodes(jvm).isEmpty());
      String unixSockets = Files.readString(Path.of("/proc/" + jvm.pid() + "/net/unix"));
      assertThat(socketInodes(jvm)).allMatch(n -> unixSockets.contains(" " + n));
    }
    run.process.toHandle().destroyForcibly();
    awaitAllGone();
  }

  private static List<String> socketInodes(ProcessHandle process) {
    List<String> inodes = new ArrayList<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          String target = Files.readSymbolicLink(descriptor).toString();
          if (target.startsWith("socket:")) {
            inodes.add(target.replaceAll("\\D", ""));
          }
        } catch (NoSuchFileException ignored) {
          // A file that the JVM had open for a moment.
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return inodes;
  }

  private Path jobFolder() throws IOException {
    try (Stream<Path> folders = Files.list(jobs)) {
      return folders.findFirst().orElseThrow();
    }
  }

  private void awaitAllGone() {
    run.await("all processes to go", () -> processes.stream().allMatch(Run::isGone));
  }
}
