package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class SpawnerTest extends CommandFixture {
  private static final Class<?> RELEASES = SpawnPrograms.Releases.class;

  @Test
  void aPlainProcessLearnsHowEachJobEnded() throws Exception {
    assertThat(java("-cp", CLASS_PATH, SpawnPrograms.Tries.class.getName()).quietLines())
        .containsExactlyInAnyOrder(
            "0/3 of program 0 has a secret",
            "1/3 of program 1 has a secret",
            "2/3 of program 1 has a secret",
            "success",
            "rank 0 aborted: there is no class Missing on the class path",
            "the list 'a b c': cannot understand 'b': write one HOST, HOST:N or HOST slots=N",
            "the job was ended by its parent");
  }

  @Test
  void theLauncherWaitsForAReleasedJobAndTakesItsStatus() throws Exception {
    Run run = launch(1, RELEASES, "", "1", Programs.LeavesALineOpen.class.getName());
    assertThat(run.failure(1)).startsWith("cohort: in a spawned job, rank 0 threw");
    assertThat(run.out()).isEqualTo("partial\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noChildOutlivesTheLauncher(boolean forcibly) throws Exception {
    Run run = launch(1, RELEASES, "", "1", Programs.Sleeps.class.getName());
    ProcessHandle child = run.awaitProcesses("rank").getFirst();
    ProcessHandle launcher = run.process.toHandle();
    assertThat(forcibly ? launcher.destroyForcibly() : launcher.destroy()).isTrue();
    run.await("all to go", () -> Run.isGone(child) && jobs.toFile().list().length == 0);
  }

  @Test
  void spawnsLeakNothing() throws Exception {
    Run run = launch(1, SpawnPrograms.Repeats.class, "8", "");
    assertThat(run.status()).isZero();
    assertThat(run.out().lines()).isEqualTo(List.of("leaked 0"));
  }
}
