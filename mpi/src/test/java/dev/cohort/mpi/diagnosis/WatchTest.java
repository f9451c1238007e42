package dev.cohort.mpi.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.diagnosis.Report.Line;
import dev.cohort.mpi.diagnosis.Report.State;
import dev.cohort.mpi.diagnosis.Watch.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WatchTest {
  private static String report(State state, long moves, long balance, Line... lines) {
    return new Report(state, false, moves, balance, false, List.of(lines)).encode();
  }

  private static String waitsFor(int peer) {
    return report(State.BLOCKED, 0, 0, new Line("receive from " + Line.PEER, peer, true, "", ""));
  }

  /** Returns the verdicts on 20 surveys of two ranks, of which the first is blocked. */
  private static List<String> verdicts(BiFunction<Integer, State, String> second) {
    var watch = new Watch();
    List<String> verdicts = new ArrayList<>();
    for (int survey = 1; survey <= 20; survey++) {
      State seen = watch.wantsDetails() ? State.BLOCKED : State.WAITING;
      Verdict verdict = watch.next(Arrays.asList(report(seen, 0, 3), second.apply(survey, seen)));
      if (verdict != null) {
        verdicts.add((verdict.fatal() ? "ends at " : "warns at ") + survey);
        if (verdict.fatal()) {
          break;
        }
      }
    }
    return verdicts;
  }

  @Test
  void onlyAJobInWhichNothingCanHappenEnds() {
    assertThat(verdicts((_, seen) -> report(seen, 7, -3))).containsExactly("ends at 5");
    assertThat(verdicts((survey, seen) -> report(seen, survey / 4, -3))).isEmpty();
    assertThat(verdicts((_, seen) -> report(seen, 7, -2))).isEmpty();
    assertThat(verdicts((_, seen) -> new Report(seen, false, 7, -3, true, List.of()).encode()))
        .isEmpty();
    assertThat(verdicts((_, _) -> report(State.BUSY, 7, -3))).isEmpty();
    assertThat(verdicts((_, _) -> "")).isEmpty();
  }

  @Test
  void anotherThreadGetsOneWarningAndTheJobEndsOnceThatThreadHas() {
    assertThat(verdicts((survey, seen) -> report(survey < 13 ? State.WAITING : seen, 7, -3)))
        .containsExactly("warns at 4", "ends at 17");
  }

  @Test
  void ranksFoldByTheirPeersOrByHowFarThoseAre() {
    List<String> ring = IntStream.range(0, 100).mapToObj(r -> waitsFor((r + 99) % 100)).toList();
    assertThat(Watch.picture(ring)).isEqualTo("  ranks 0-99: receive from (own - 1)");
    assertThat(
            Watch.picture(Arrays.asList(waitsFor(2), waitsFor(2), null, waitsFor(2), waitsFor(0))))
        .isEqualTo(
            """
              ranks 0-1, 3: receive from 2
                            near miss: rank 2 has already finalized
              rank 2: exited
              rank 4: receive from 0\
            """);
  }

  @Test
  void namesStayOnTheirLine() {
    assertThat(Watch.picture(List.of(report(State.BUSY, 0, 0, new Line("a\n1\tb\u001b[2J")))))
        .isEqualTo("  rank 0: a?1?b?[2J");
  }
}
