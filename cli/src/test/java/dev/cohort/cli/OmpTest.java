package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.launcher.JavaCommand;
import dev.cohort.omp.Omp;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The commands for OpenMP. The translator's own tests cover the directives. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "its stand-in for ssh needs a POSIX shell")
class OmpTest extends CommandFixture {
  private static final String COUNT =
      """
      package work;
      public class Count {
        public static int threads() {
          int count = 0;
          //omp parallel reduction(+:count)
          count++;
          return count;
        }
      }
      """;

  @Test
  void aTranslatedFolderRunsAsOneTeamOnAllHosts() throws Exception {
    write("src/work/Count.java", COUNT);
    write("src/Main.java", "void main(String[] a) { IO.println(a[0] + work.Count.threads()); }");
    assertThat(cohort("translate", "src", "-d", "out").quietLines()).isEmpty();
    StringWriter messages = new StringWriter();
    PrintWriter log = new PrintWriter(messages);
    String[] words = {
      "-cp",
      JavaCommand.entryOf(Omp.class),
      work.resolve("out/Main.java").toString(),
      work.resolve("out/work/Count.java").toString()
    };
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(log, log, words))
        .as(messages::toString)
        .isZero();

    write("ssh", "unset OMP_NUM_THREADS; exec sh");
    useOwnCache();
    environment.put("OMP_NUM_THREADS", "3");
    Run run =
        cohort("run", "--omp", "-n2", "-H", "far:2", "--ssh", "sh ssh", "-cp", "out", "Main", "n=");
    assertThat(run.quietLines()).containsExactly("n=6");
  }

  @Test
  void eachRankOfAnMpiProgramHasItsOwnTeam() throws Exception {
    write("work/Count.java", COUNT);
    write(
        "Main.java",
        """
        void main() {
          dev.cohort.mpi.Mpi.run(world -> IO.println(world.rank() + ":" + work.Count.threads()));
        }
        """);
    assertThat(cohort("run", "--omp", "-n", "2", "--threads", "3", "Main.java").quietLines())
        .containsExactlyInAnyOrder("0:3", "1:3");
  }

  @Test
  void theSerialRunHasTheRoutines() throws Exception {
    write(
        "Serial.java",
        """
        void main() {
          //omp parallel num_threads(2)
          IO.println(dev.cohort.omp.Omp.getNumThreads());
        }
        """);
    assertThat(cohort("run", "-n", "1", "Serial.java").quietLines()).containsExactly("1");
  }

  @Test
  void aRaceEndsTheJob() throws Exception {
    write(
        "Prefix.java",
        """
        void main() {
          int[] a = new int[9];
          //omp parallel for
          for (int i = 1; i < 9; i++) a[i] =
              a[i - 1];
        }
        """);
    assertThat(cohort("run", "--omp", "--check-races", "Prefix.java").failure(1))
        .contains("race on the array a", "written at Prefix.java:4", "read at Prefix.java:5");
  }

  @Test
  void translationLeavesSourcesAlone() throws Exception {
    var source = write("work/Count.java", COUNT);
    assertThat(cohort("translate", "-d", ".", "work/Count.java").failure(1))
        .contains("will not replace");
    assertThat(Files.readString(source)).isEqualTo(COUNT);
  }

  @Test
  void optionsAreCheckedBeforeAnythingRuns() {
    assertThat(refusal("run", "--threads", "2", "A.java")).contains("--threads needs --omp");
    assertThat(refusal("run", "--omp", "-x", "OMP_SCHEDULE=fast", "A.java"))
        .contains("OMP_SCHEDULE=fast");
    assertThat(refusal("run", "--check-races", "Main")).contains("needs a .java file");
  }

  private static String refusal(String... words) {
    StringWriter text = new StringWriter();
    assertThat(Cohort.commandLine().setErr(new PrintWriter(text)).execute(words)).isEqualTo(2);
    return text.toString();
  }
}
