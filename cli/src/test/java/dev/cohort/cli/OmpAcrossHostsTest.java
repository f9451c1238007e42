package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** One team spans the hosts, whoever starts its nodes. */
class OmpAcrossHostsTest extends ClusterFixture {
  private static final String SQUARES =
      """
      void main() {
        long[] squares = new long[10_000];
        int threads = 0;
        //omp parallel reduction(+:threads)
        {
          threads++;
          //omp for
          for (int i = 0; i < squares.length; i++) squares[i] = (long) i * i;
        }
        IO.println(threads + " " + Arrays.stream(squares).sum());
      }
      """;

  @Test
  void everyLauncherGivesTheSerialResult() throws Exception {
    write("src/Main.java", SQUARES);
    cohort("translate", "src", "-d", "out").quietLines();
    start(List.of(jdkTool("javac"), "-cp", CLASS_PATH, "out/Main.java")).reading().quietLines();
    environment.put("OMP_NUM_THREADS", "2");
    useOwnCache();
    List<String> run = cohortCommand("run", "--omp", "-cp", "out");
    List<String> java =
        List.of(
            jdkTool("java"),
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            "out:" + CLASS_PATH,
            "dev.cohort.omp.cluster.ClusterMain");
    assertSpansBoth("env", join(run, "--hosts", "node1,node2"));
    assertSpansBoth("salloc --quiet -N2", run);
    assertSpansBoth("srun --quiet --mpi=pmi2 -N2 -n2", java);
    assertSpansBoth("mpiexec.hydra -hosts node1,node2 -n 2", java);
  }

  private void assertSpansBoth(String launcher, List<String> command) throws Exception {
    List<String> words = join(List.of(launcher.split(" ", -1)), command.toArray(String[]::new));
    assertThat(on(1, join(words, "Main")).quietLines())
        .as(launcher)
        .containsExactly("4 333283335000");
  }
}
