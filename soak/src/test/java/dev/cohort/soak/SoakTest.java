package dev.cohort.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.Arrays;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.opentest4j.TestAbortedException;

/** Runs the short form of the soak, or the seeds of {@code -Dsoak.seeds=0-999}. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class SoakTest {
  private static final int SHORT_THREAD_RUNS = 12;

  @TestFactory
  Stream<DynamicTest> soak() {
    String seeds = System.getProperty("soak.seeds");
    return (seeds == null ? shortForm() : range(seeds))
        .map(scenario -> dynamicTest(scenario.toString(), () -> run(scenario)));
  }

  @Test
  void aSeedRepeatsItsScenario() {
    assertThat(Scenario.of(7)).isEqualTo(Scenario.of(7));
    assertThat(range("0-999").map(Scenario::fault)).contains(Fault.values());
  }

  private static void run(Scenario scenario) throws Exception {
    try {
      IO.println(scenario + ": " + scenario.run());
    } catch (TestAbortedException skipped) {
      throw skipped;
    } catch (Exception | AssertionError e) {
      throw new AssertionError(
          scenario + " failed; repeat it with -Dsoak.seeds=" + scenario.seed(), e);
    }
  }

  private static Stream<Scenario> range(String seeds) {
    String[] ends = seeds.split("-", 2);
    return LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]))
        .mapToObj(Scenario::of);
  }

  /** The first seeds with threads, and one for each quick fault with two processes. */
  private static Stream<Scenario> shortForm() {
    Stream<Scenario> processes =
        Arrays.stream(Fault.values())
            .filter(fault -> fault != Fault.NONE && fault != Fault.CUT_LINK)
            .flatMap(
                fault ->
                    all(Scenario.Ranks.PROCESSES)
                        .filter(one -> one.fault() == fault && one.size() == 2)
                        .filter(one -> ProcessRun.stopMillis(one) < 500)
                        .limit(1));
    return Stream.concat(all(Scenario.Ranks.THREADS).limit(SHORT_THREAD_RUNS), processes);
  }

  private static Stream<Scenario> all(Scenario.Ranks ranks) {
    return Stream.iterate(0L, seed -> seed + 1)
        .map(Scenario::of)
        .filter(one -> one.ranks() == ranks);
  }
}
