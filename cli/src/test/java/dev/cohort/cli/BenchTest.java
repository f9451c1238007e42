package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class BenchTest extends CommandFixture {
  @Test
  void printsTheRowsOfTheCBenchmark() throws Exception {
    Run run = cohort("bench", "-n", "2", "hello", "cacheline", "msgrate", "alltoall_touch:24");
    assertThat(run.status()).isZero();
    assertThat(run.err()).isEmpty();
    assertThat(run.out())
        .matches(
            """
            case,bytes,ranks,value,unit
            cacheline,8,2,[0-9.]+,us
            msgrate,8,2,[0-9.]+,Mmsg/s
            alltoall_touch,24,2,[0-9.]+,us
            """);
  }

  @Test
  void checksSumsOfBytesThatWrapAround() throws Exception {
    Run run = cohort("bench", "-n", "2", "--buffers", "bytes", "allreduce:512");
    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("allreduce,512,2,");
  }

  @Test
  void refusesABadRowBeforeTimingAny() throws Exception {
    Run run = cohort("bench", "-n", "2", "barrier", "latency:7");
    assertThat(run.status()).isOne();
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("latency", "multiple of 8", "not 7");
  }

  @Test
  void theHelpNamesEveryCase() throws Exception {
    String known = cohort("bench", "-n", "2", "none").failure(1).replaceFirst(".*; give ", "");
    assertThat(
            Cohort.commandLine().getSubcommands().get("bench").getUsageMessage().split("\\s+", -1))
        .contains(known.replace("_touch", "").strip().split(", | or ", -1));
  }
}
