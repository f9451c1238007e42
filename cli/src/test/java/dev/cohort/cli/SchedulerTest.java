package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs under the real Slurm and Hydra. */
class SchedulerTest extends ClusterFixture {
  private static final String SRUN = "srun --quiet --mpi=pmi2 -N2 -n";
  private static final String HYDRA = "mpiexec.hydra -hosts node1,node2 -n";

  private Run under(String launcher, int ranks, Class<?> program, String... arguments)
      throws IOException {
    List<String> words = new ArrayList<>(List.of((launcher + " " + ranks).split(" ", -1)));
    words.addAll(List.of(jdkTool("java"), "--enable-native-access=ALL-UNNAMED"));
    words.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", CLASS_PATH, program.getName()));
    return on(1, join(words, arguments));
  }

  @Test
  void aBatchScriptNeedsNoFlags() throws Exception {
    List<String> command = runCommand("--tag-output", ClusterPrograms.Where.class, "a $b");
    write("job", "#!/bin/sh\n\"$@\"; echo status $?\n");
    command.addAll(0, List.of("sbatch", "-Q", "-N2", "--ntasks-per-node=2", "-o", "log", "job"));
    Run run = on(1, command);
    run.quietLines();
    run.await("the job", () -> textOf("log").contains("status"));
    assertThat(textOf("log").lines())
        .containsExactlyInAnyOrder(
            "[0] 0/4 node1 [a $b]",
            "[1] 1/4 node1 [a $b]",
            "[2] 2/4 node2 [a $b]",
            "[3] 3/4 node2 [a $b]",
            "status 0");
  }

  @ParameterizedTest
  @ValueSource(strings = {SRUN, HYDRA})
  void theStoreSpansHosts(String launcher) throws Exception {
    assertThat(under(launcher, 3, ClusterPrograms.Store.class).quietLines())
        .map(line -> line.substring(2))
        .containsExactlyInAnyOrder(
            "node1 program=0 here=2 one=false rwx------",
            "node1 program=0 here=2 one=false rwx------",
            "node2 program=0 here=1 one=false rwx------");
  }

  @ParameterizedTest
  @ValueSource(strings = {SRUN, HYDRA})
  void ranksCommunicateInASession(String launcher) throws Exception {
    assertThat(under(launcher, 2, ClusterPrograms.InASession.class).quietLines())
        .containsExactly("2", "2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        SRUN + "| throws | cohort: rank 1 threw java.lang.IllegalStateException: no disk",
        HYDRA + "| throws | cohort: rank 1 threw java.lang.IllegalStateException: no disk",
        SRUN + "| exits | cohort: rank 1 exited early",
        SRUN + "| halts | ''",
        HYDRA + "| halts | cohort: rank 1 was killed, or halted"
      })
  void aRankThatLeavesEndsTheJob(String launcher, String way, String message) throws Exception {
    Run run = under(launcher, 2, ClusterPrograms.Leaves.class, way);
    assertThat(run.status()).isNotZero();
    assertThat(run.err()).contains(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {SRUN, HYDRA})
  void aRankSpawnsOnAnotherHost(String launcher) throws Exception {
    String child = SpawnPrograms.Here.class.getName();
    assertThat(under(launcher, 2, SpawnPrograms.Releases.class, "node1", "1", child).quietLines())
        .containsExactly("child on node1");
  }

  @Test
  void srunWithoutPmiIsToldWhatToType() throws Exception {
    Run run = under("srun --mpi=none -n", 2, ClusterPrograms.Where.class);
    assertThat(run.failure(1)).contains("srun --mpi=pmi2 java");
    assertThat(run.out()).isEmpty();
  }

  private String textOf(String name) {
    try {
      return Files.readString(work.resolve(name));
    } catch (IOException notYet) {
      return "";
    }
  }
}
