package dev.cohort.mpi.control;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StarterTest {
  @ParameterizedTest
  @CsvSource({
    "OMPI_COMM_WORLD_SIZE=2 PMIX_RANK=0, Open MPI",
    "OMPI_COMM_WORLD_SIZE=1 PMIX_RANK=0, alone",
    "SLURM_STEP_NUM_TASKS=2 PMIX_RANK=0, srun started",
    "SLURM_STEP_NUM_TASKS=1, alone",
    "SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=9, alone",
    "SLURM_NTASKS=4, alone",
    "PMI_PORT=a:1, a launcher started",
    "PMI_SIZE=2 SLURM_STEP_NUM_TASKS=1, a launcher started",
    "PALS_RANKID=0, the launcher that"
  })
  void onlyAProcessThatHasNoPeersRunsAlone(String variables, String verdict) {
    Map<String, String> environment =
        Stream.of(variables.split(" ", -1))
            .map(variable -> variable.split("=", -1))
            .collect(toMap(pair -> pair[0], pair -> pair[1]));
    assertThat(Starter.complaint(environment).orElse("alone")).startsWith(verdict);
  }
}
