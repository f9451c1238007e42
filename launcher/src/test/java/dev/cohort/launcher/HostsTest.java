package dev.cohort.launcher;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostsTest {
  private static String shown(List<Host> hosts) {
    return hosts.stream()
        .map(
            host ->
                host.login()
                    + "="
                    + (host.slots() == Host.CORES ? "cores" : host.slots())
                    + (host.maxSlots() == Host.UNLIMITED ? "" : "/" + host.maxSlots())
                    + (host.port() == 0 ? "" : "#" + host.port()))
        .collect(joining(" "));
  }

  /** A semicolon stands for a line's end. */
  private static String read(String lines) {
    return shown(Hosts.read(lines.replace(";", "\n"), 1, "f"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a slots=2 max_slots=4;b;c max-slots=3   | a=2/4 b=cores c=3/3
          a  slots = 2 # two;;// b;/* c;d */;e cpu=3 | a=2 e=3
          a slots=0;me@b count=2 port=2222        | me@b=2#2222
          a slots=1;b slots=1;^a                  | b=1
          a:4;b;c:2 binding=user:0,1 ifhn=c-ib    | a=4 b=1 c=2
          a:2 user=me;a : 3;a:1                   | me@a=2 a=4
          a.example.org;10.0.0.2                  | a.example.org=1 10.0.0.2=1
          a;b;a;b;A                               | a=3 b=2
          a 4;b SLOTS="2"                         | a=4 b=2
          fd00::1 slots=2;[fd00::2]:3;me@fd00::3:4 slots=1 | fd00::1=2 fd00::2=3 me@fd00::3:4=1
          """)
  void eachLaunchersFormatIsRead(String lines, String hosts) {
    assertThat(read(lines)).isEqualTo(hosts);
  }

  @Test
  void whatEditorsAddIsPassedOver() {
    assertThat(read("\uFEFFa:2\r\n\tb\u00A0slots=3 \r\n\r\nc:1\u200B\rd:1"))
        .isEqualTo("a=2 b=3 c=1 d=1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a;/* x;y */;b slot=2    | f, line 4: cannot understand 'slot=2'
          My hosts;a              | f, line 1: cannot understand 'hosts'
          a,b                     | 'a,b' is not a host's name
          node[1-4]               | 'node[1-4]' is not a host's name
          a:2:3                   | 'a:2:3' is not a host's name
          -oProxyCommand          | is not a host's name
          a:-1                    | '-1' is not a whole number
          a slots=2.5             | '2.5' is not a whole number
          a:2 slots=3             | repeats
          a slots=4 max_slots=2   | cannot have 4 slots
          ;# nothing              | f names no host
          """)
  void aMistakeIsNamedWithItsLine(String lines, String message) {
    assertThatThrownBy(() -> read(lines))
        .isInstanceOf(LaunchException.class)
        .hasMessageContaining(message);
  }

  @Test
  void anyTextIsReadOrRefusedInWords() {
    String[] pieces = "a|b|:|=| |;|slots|4|@|[|]|/*|*/|#|^|$|\\|user|*|0|port".split("\\|", -1);
    Random random = new Random(5);
    for (int trial = 0; trial < 20_000; trial++) {
      String text = random.ints(6, 0, pieces.length).mapToObj(i -> pieces[i]).collect(joining());
      Throwable thrown = catchThrowable(() -> read(text));
      assertThat(thrown == null || thrown instanceof LaunchException).as(text).isTrue();
    }
  }

  @Test
  void aListCountsEachMention() {
    assertThat(shown(Hosts.parse("a:4, b,b,c:*,"))).isEqualTo("a=4 b=2 c=cores");
  }

  @ParameterizedTest
  @CsvSource({
    "PBS_NODEFILE, a=1 b=2",
    "HYDRA_HOST_FILE, a=1 b=2",
    "I_MPI_HYDRA_HOST_FILE, a=3 b=2",
    "OMPI_MCA_orte_default_hostfile, a=cores b=2"
  })
  void theVariableSaysWhatABareHostMeans(String variable, String hosts, @TempDir Path folder)
      throws Exception {
    Path file = Files.writeString(folder.resolve("hosts"), "a\nb\nb\n");
    Cluster cluster = Cluster.of(Map.of(variable, file.toString(), "I_MPI_PERHOST", "3"));
    assertThat(shown(cluster.hosts())).isEqualTo(hosts);
  }

  @Test
  void aTaskOfSrunKeepsToItsNodeButAShellHasTheAllocation() {
    var job = new HashMap<>(Map.of("SLURM_JOB_ID", "7", "SLURM_JOB_NODELIST", "n1"));
    job.put("SLURM_TASKS_PER_NODE", "6");
    assertThat(shown(Cluster.of(job).hosts())).isEqualTo("n1=6");
    job.put("SLURM_STEP_ID", "0");
    assertThat(Cluster.of(job).hosts()).isEmpty();
    job.put("SLURM_PTY_PORT", "1");
    assertThat(shown(Cluster.of(job).hosts())).isEqualTo("n1=6");
  }
}
