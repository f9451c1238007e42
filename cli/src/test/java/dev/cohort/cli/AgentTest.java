package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Other hosts' agents, through a stand-in for ssh that runs them here, and so needs no root. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "its stand-in for ssh needs a POSIX shell")
class AgentTest extends CommandFixture {
  /** A shell with a place of its own for jobs' folders, which makes it count as another host. */
  static final String ANOTHER_HOST =
      "export COHORT_TMPDIR=$PWD/.$$; mkdir \"$COHORT_TMPDIR\"; exec sh";

  @BeforeEach
  void useStandInSsh() throws IOException {
    useOwnCache();
    ssh("printf 'Welcome.\\nNo mail.'; exec sh");
  }

  private void ssh(String body) throws IOException {
    script("bin/ssh", body);
  }

  private Run run(String options, Class<?> program, String... arguments) throws IOException {
    return start(runCommand(options, program, arguments)).reading();
  }

  @Test
  void ranksGetTheirInputVariablesAndFolder() throws Exception {
    write("sub/file", "");
    environment.put("A", "one $two");
    ssh("echo \"$@\" >asked; unset A; exec sh");
    List<String> command = runCommand("-x A --wdir sub", ClusterPrograms.Surroundings.class, "'");
    command.addAll(command.indexOf("-x"), List.of("--ssh", "ssh -i 'my key'", "-H", "me@far:2"));
    Run run = start(command).reading();
    run.type("typed\n");
    assertThat(run.quietLines())
        .containsExactlyInAnyOrder("['] one $two sub typed", "['] one $two sub null");
    assertThat(work.resolve("asked")).hasContent("-i my key me@far sh");
  }

  @Test
  void aSlowReaderLosesNothing() throws Exception {
    ssh(ANOTHER_HOST);
    Run run = start(runCommand("-H a,b", Programs.Flood.class, "50000"));
    Thread.sleep(2500);
    assertThat(run.reading().status()).isZero();
    assertThat(run.out().lines()).hasSize(100_000).allMatch(line -> line.length() == 99);
    assertThat(run.err()).isEqualTo("written\nwritten\n");
  }

  @Test
  void aRanksFailureReadsAsOnOneHost() throws Exception {
    assertThat(run("-H far:2", Programs.Fails.class, "aborts").failure(7))
        .isEqualTo("cohort: rank 1 aborted: no input\n");
  }

  @Test
  void aHostThatCannotBeReachedIsNamedWithTheCause() throws Exception {
    ssh("echo 'Permission denied (publickey).' >&2; exit 255");
    assertThat(run("-H localhost,far", Programs.Echo.class).failure(1))
        .isEqualTo("cohort: cannot start on far: Permission denied (publickey).\n");
  }

  @Test
  void aHostWhoseAgentDiesIsNamed() throws Exception {
    Run run = run("-H far", Programs.Sleeps.class);
    ProcessHandle rank = run.awaitProcesses("rank").getFirst();
    rank.parent().orElseThrow().destroyForcibly();
    assertThat(run.failure(1)).startsWith("cohort: lost the host far: the connection closed");
    run.await("the rank to go", () -> Run.isGone(rank));
  }

  @Test
  void theOperatorsWorkersMayComeLate() throws Exception {
    Path hostfile = write("hostfile", "job-worker-0.job.ns.svc\n");
    environment.put("OMPI_MCA_orte_default_hostfile", hostfile.toString());
    environment.put("OMPI_MCA_orte_set_default_slots", "2");
    environment.put("OMPI_MCA_plm_rsh_args", "-o ConnectionAttempts=10");
    ssh("[ -e asked ] && exec sh; echo \"$@\" >asked; exit 255");
    assertThat(run("--tag-output", Programs.Echo.class).quietLines())
        .containsExactlyInAnyOrder("[0] 0/2 []", "[1] 1/2 []");
    assertThat(Files.readString(work.resolve("asked")))
        .endsWith("-o ConnectionAttempts=10 job-worker-0.job.ns.svc sh\n");
  }

  @Test
  void theTimeoutCoversAHostThatNeverAnswers() throws Exception {
    ssh("exec sleep 600");
    assertThat(run("-H far:auto --timeout 1", Programs.Echo.class).failure(124))
        .isEqualTo("cohort: the job has reached its time limit of 1 s\n");
  }
}
