package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import dev.cohort.mpi.control.Processors;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.BitSet;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ProgramTest extends CommandFixture {
  private static final String SOURCES = "my" + File.pathSeparator + " src";
  private static final String ECHO = Programs.Echo.class.getName();

  @Test
  void argumentsAndOptionsArriveAsTyped() throws Exception {
    String note = "-Dnote= \"a\" \\n #b";
    Run run =
        cohort("run", note, "-n", "1", "-cp", PROGRAMS, ECHO, "-n", "a b", "", "@x", "--", "$y");
    assertThat(run.quietLines()).containsExactly("0/1 [-n, a b, , @x, --, $y] \"a\" \\n #b");
  }

  @Test
  void moreRanksThanProcessorsJustWorks() throws Exception {
    environment.put("JAVA_TOOL_OPTIONS", "-XX:ActiveProcessorCount=2");
    Run run = launch(7, Programs.Echo.class);
    assertThat(run.status()).isZero();
    assertThat(run.out().lines()).hasSize(7).doesNotHaveDuplicates().contains("6/7 []");
    assertThat(run.err()).containsOnlyOnce("Picked up").hasLineCount(1);
  }

  @Test
  void aProgramMayRunMpiTwice() throws Exception {
    assertThat(launch(2, Programs.Twice.class).quietLines()).containsExactly("2", "2");
  }

  @Test
  void anInterruptDoesNotCutARankOff() throws Exception {
    assertThat(launch(2, Programs.Interrupted.class).quietLines())
        .containsExactly("2 true", "2 true");
  }

  @Test
  void aSourceFindsItsSiblingsResourcesAndVectors() throws Exception {
    write(
        SOURCES + "/app/Main.java",
        """
        package app;

        class Main {
          void main() throws Exception {
            var text = new String(Main.class.getResourceAsStream("/note.txt").readAllBytes());
            dev.cohort.mpi.Mpi.run(world -> IO.println(text + Near.ONE + lib.Far.sum()));
          }
        }
        """);
    write(SOURCES + "/app/Near.java", "package app; class Near { static int ONE = 1; }");
    write(SOURCES + "/app/Unused.java", "not Java");
    write(SOURCES + "/module-info.java", "module app {}");
    write(SOURCES + "/note.txt", "note");
    write(
        SOURCES + "/lib/Far.java",
        """
        package lib;

        import jdk.incubator.vector.*;

        public class Far {
          public static int sum() {
            return IntVector.broadcast(IntVector.SPECIES_128, 2).reduceLanes(VectorOperators.ADD);
          }
        }
        """);
    assertThat(cohort("run", "-n", "2", SOURCES + "/app/Main.java").quietLines())
        .containsExactly("note18", "note18");
    assertThat(work.resolve(SOURCES + "/app")).isDirectoryNotContaining("glob:**.class");
  }

  @Test
  void aCompileErrorIsShownOnceAsJavacShowsIt() throws Exception {
    write("Bad.java", "void main() {\n  int x = y;\n}\n");
    assertThat(cohort("run", "-n", "2", "Bad.java").failure(1))
        .containsOnlyOnce("Bad.java:2: error: cannot find symbol")
        .contains("  int x = y;")
        .doesNotContain("incubat");
  }

  @Test
  void aJarRunsWithAnIncubatorModuleAndNoWarning() throws Exception {
    String jar = work.resolve("my" + File.pathSeparator + " app.jar").toString();
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cfe", jar, ECHO, "-C", PROGRAMS, ".");
    Run run = cohort("run", "-n", "2", "--add-modules", "jdk.incubator.vector", "-jar", jar, "x");
    assertThat(run.quietLines()).containsExactlyInAnyOrder("0/2 [x]", "1/2 [x]");
  }

  @Test
  void ranksShareTheProcessorsAndMemoryThatTheLauncherMayUse() throws Exception {
    List<String> command =
        List.of(
            jdkTool("java"),
            "-XX:ActiveProcessorCount=6",
            "-cp",
            CLASS_PATH,
            Cohort.class.getName());
    command = join(command, "run", "-n", "2", "-cp", PROGRAMS, Programs.Jvm.class.getName());
    long memory =
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    List<String> lines = start(command).reading().quietLines();
    assertThat(lines).hasSize(2).allMatch(line -> line.matches("3,\\d+,PS .*"));
    assertThat(2 * (Long.parseLong(lines.getFirst().split(",", -1)[1]) << 20))
        .isBetween(Math.min(memory / 2, 1L << 35), memory / 4 * 3);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void boundRanksHaveAProcessorEach() throws Exception {
    BitSet allowed = Processors.parse(Processors.allowed());
    int second = Math.max(allowed.nextSetBit(0), allowed.nextSetBit(allowed.nextSetBit(0) + 1));
    Run run = start(runCommand("-n 2 --bind-to hwthread", ClusterPrograms.Bound.class)).reading();
    assertThat(run.quietLines()).containsExactlyInAnyOrder("" + allowed.nextSetBit(0), "" + second);
  }

  @Test
  void theUsersJvmOptionsWin() throws Exception {
    String program = Programs.Jvm.class.getName();
    String processors = "-XX:ActiveProcessorCount=5";
    Run run =
        cohort("run", "-n", "1", "-XX:+UseG1GC", "-Xmx64m", processors, "-cp", PROGRAMS, program);
    assertThat(run.quietLines()).containsExactly("5,64,G1 Young Generation");
  }
}
