package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.launcher.Binding;
import dev.cohort.launcher.Host;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.Mapping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the other launchers' command lines ask for. No job is started. */
class ForeignFlagsTest {
  @TempDir Path folder;

  private JobRequest request(String line) throws IOException {
    List<String> words = List.of(line.split(" ", -1));
    var launcher = (ForeignLauncher) ForeignCommand.named(words.getFirst());
    words.stream()
        .skip(1)
        .forEach(word -> launcher.words.add(word.replace("DIR", folder.toString())));
    return launcher.request();
  }

  @Test
  void openMpisFlagsPlaceRanksAndChooseTheNetwork() throws IOException {
    Files.writeString(folder.resolve("hosts"), "a\nb\n");
    JobRequest job =
        request(
            "mpirun -np 6 --hostfile DIR/hosts --oversubscribe --map-by ppr:3:node --bind-to=package"
                + " --mca pml ob1 --mca btl_tcp_if_exclude lo,docker0 --mca btl_tcp_port_min_v4 40000"
                + " --mca btl_tcp_port_range_v4 10 -x A=1 --wdir DIR /usr/bin/java -Xmx1g -cp out Main -np");
    assertThat(job.cluster().hosts())
        .containsExactly(new Host("a", Host.CORES), new Host("b", Host.CORES));
    assertThat(job.mapping()).isEqualTo(new Mapping(3, false, Binding.SOCKET));
    JavaCommand command = job.parts().getFirst().command();
    assertThat(command.options())
        .containsExactly(
            "-Xmx1g",
            "-Dcohort.interface=^lo,^docker0",
            "-Dcohort.ports=40000-40009",
            "-Dcohort.openMpiVariables=true");
    assertThat(command.classPath())
        .isEqualTo(CommandFixture.join(Api.OPENMPI.classPath(), folder.resolve("out").toString()));
    assertThat(command.arguments()).containsExactly("-np");
  }

  @Test
  void hydrasFlagsAndAFileOfPrograms() throws IOException {
    Files.writeString(folder.resolve("hosts"), "a\n");
    Files.writeString(
        folder.resolve("job"), "-n 1 java A x # the manager\n\n-n 2 -env B 2 java B\n");
    JobRequest job = request("mpiexec -f DIR/hosts -l -genv A 1 -configfile DIR/job");
    assertThat(job.tagOutput()).isTrue();
    assertThat(job.cluster().hosts()).containsExactly(new Host("a", 1));
    assertThat(job.parts()).extracting(JobPart::ranks).containsExactly(1, 2);
    assertThat(job.parts())
        .extracting(JobPart::environment)
        .containsExactly(Map.of("A", "1"), Map.of("A", "1", "B", "2"));
    assertThat(job.parts().getLast().command().classPath()).containsAll(Api.OPENMPI.classPath());
  }

  @Test
  void mpjrunTakesItsFlagsAnywhereAndMachinesOnlyForACluster() throws IOException {
    Files.writeString(folder.resolve("hosts"), "a\nb\n");
    JobRequest job =
        request("mpjrun.sh -dev niodev -machinesfile DIR/hosts -psl 1 -Xss4m Main x -np 3 -v");
    assertThat(job.cluster().hosts()).extracting(Host::name).containsExactly("a", "b");
    assertThat(job.parts().getFirst().ranks()).isEqualTo(3);
    assertThat(job.parts().getFirst().command().options()).contains("-Xss4m");
    assertThat(job.parts().getFirst().command().arguments()).endsWith("x", "-v");
    assertThat(request("mpjrun.sh -machinesfile DIR/hosts Main").cluster().hosts())
        .extracting(Host::name)
        .containsExactly(Host.LOCAL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpirun -np 1 -wdir DIR java", "mpjrun.sh -np 1 -wdir DIR"})
  void cohortsOwnOptionsAmongJavasAreNotLost(String launcher) throws IOException {
    JobRequest job = request(launcher + " --trace=run.html --omp Main.java");

    assertThat(job.trace()).contains(Path.of("run.html"));
    assertThat(job.parts().getFirst().command().preprocessor())
        .isEqualTo(new OmpPreprocessor(false, false));
  }

  @ParameterizedTest
  @CsvSource({
    "mpirun -np 2 --rankfile f java A, --rankfile is not supported",
    "mpirun -np 2 --stdin 1 java A, --stdin 1 is not supported",
    "mpirun --map-by ppr:1:socket java A, --map-by ppr:1:socket is not supported",
    "mpirun -np 2 ./a.out, the program must be java",
    "mpirun --mca btl, --mca needs a value",
    "mpjrun.sh -yarn A, -yarn is not supported",
    "mpjrun.sh -dev other A, -dev other is not supported"
  })
  void whatCannotBeHonouredIsRefused(String line, String message) {
    assertThatThrownBy(() -> request(line)).hasMessageContaining(message);
  }
}
