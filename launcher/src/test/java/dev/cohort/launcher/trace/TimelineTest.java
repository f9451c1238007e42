package dev.cohort.launcher.trace;

import static dev.cohort.launcher.trace.ScriptedJob.RECEIVE;
import static dev.cohort.launcher.trace.ScriptedJob.REDUCE;
import static dev.cohort.launcher.trace.ScriptedJob.SEND;
import static dev.cohort.mpi.trace.Traffic.ANSWER;
import static dev.cohort.mpi.trace.Traffic.COLLECTIVE;
import static dev.cohort.mpi.trace.Traffic.MESSAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.cohort.mpi.trace.Activity;
import dev.cohort.mpi.trace.Clock;
import dev.cohort.mpi.trace.Recorder;
import dev.cohort.mpi.trace.Recording;
import dev.cohort.mpi.trace.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimelineTest {
  @TempDir Path folder;

  private ScriptedJob job(int ranks) throws IOException {
    return new ScriptedJob(folder, ranks).withRanks(ranks);
  }

  private static Map<String, Long> blame(ScriptedJob job) throws IOException {
    Map<String, Long> blame = new HashMap<>();
    new Delays(job.timeline())
        .caused.forEach(
            (cause, nanos) -> blame.put(cause.rank() + " " + cause.site().site.call(), nanos));
    return blame;
  }

  @Test
  void aRankThatWaitsPassesTheBlameOn() throws IOException {
    ScriptedJob job = job(3);
    job.enter(0, 2, RECEIVE);
    job.enter(100, 1, RECEIVE);
    job.pass(1000, 0, 1000, 1);
    job.pass(1030, 1, 1040, 2);
    assertThat(blame(job)).isEqualTo(Map.of("0 send", 1800L, "1 receive", 100L, "1 send", 30L));
  }

  @Test
  void theLastToComeToACollectiveIsBlamedEvenIfItsMessageGoesUpATreeAndBack() throws IOException {
    ScriptedJob job = job(3);
    job.enter(0, 0, REDUCE);
    job.enter(0, 1, REDUCE);
    job.enter(500, 2, REDUCE);
    long time = 500;
    for (int[] hop : new int[][] {{2, 1}, {1, 0}, {0, 1}, {1, 2}}) {
      job.receive(time + 1, job.send(time, hop[0], hop[1], COLLECTIVE));
      time += 2;
    }
    for (int rank = 0; rank < 3; rank++) {
      job.leave(time, rank);
    }
    assertThat(blame(job))
        .isEqualTo(Map.of("2 allReduce", 1000L, "1 allReduce", 8L, "0 allReduce", 4L));
  }

  @Test
  void aLateReceiverIsBlamedForALongSend() throws IOException {
    ScriptedJob job = job(2);
    job.enter(0, 0, SEND);
    var offer = job.send(0, 0, 1, MESSAGE);
    job.enter(700, 1, RECEIVE);
    job.receive(700, offer);
    job.receive(710, job.send(700, 1, 0, ANSWER));
    job.leave(900, 0);
    job.leave(900, 1);
    assertThat(blame(job)).isEqualTo(Map.of("1 receive", 700L));
    assertThat(job.timeline().arrows()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void hostsWhoseClocksAreOffAndDriftGetTheTrueTime(long seed) throws IOException {
    Random random = new Random(seed);
    ScriptedJob job = new ScriptedJob(folder, 3).withRanks(1);
    for (int rank = 1; rank < 3; rank++) {
      long ahead = random.nextLong(-1L << 50, 1L << 50);
      double drift = random.nextDouble(-1e-4, 1e-4);
      var measured = new Clock(ahead, random.nextLong(-50_000, 50_000) - ahead, 50_000);
      job.add(rank, time -> ahead + time + Math.round(drift * time), measured);
    }
    Map<Long, Long> truth = new HashMap<>();
    for (long number = 0, time = 0; number < 600; number++) {
      int from = random.nextInt(3);
      int to = (from + 1 + random.nextInt(2)) % 3;
      truth.put(number, time += 100_000_000);
      job.enter(time, to, RECEIVE);
      job.pass(time, from, time + random.nextLong(20_000, 200_000), to);
    }
    List<Message> arrows = job.timeline().arrows();
    assertThat(arrows).hasSize(600);
    for (Message message : arrows) {
      // With no correction, the drift would come to milliseconds.
      assertThat(message.sent).isCloseTo(truth.get(message.number), within(150_000L));
      assertThat(message.received).isGreaterThanOrEqualTo(message.sent - 1);
    }
  }

  @Test
  void aLongJobKeepsItsEndAndAllItsTotals() throws IOException {
    ScriptedJob job = new ScriptedJob(folder, 2000).withRanks(2);
    for (long time = 0; time < 50_000; time += 10) {
      job.enter(time, 1, RECEIVE);
      job.pass(time + 1, 0, time + 4, 1);
    }
    Timeline timeline = job.timeline();
    assertThat(timeline.summary.of(RECEIVE).calls).isEqualTo(5000);
    assertThat(timeline.summary.of(RECEIVE).nanos).isEqualTo(20_000);
    assertThat(timeline.summary.matrix.values())
        .containsExactly(new Recording.Volume(5000, 40_000));
    assertThat(timeline.ranks.values()).allMatch(rank -> rank.isCut && rank.kept > 40_000);
    assertThat(timeline.arrows())
        .hasSizeBetween(500, 512)
        .allMatch(message -> message.received == message.sent + 3);
    assertThat(timeline.arrows().getLast().number).isEqualTo(4999);
  }

  @Test
  void callsThatOverlapGetTracksOfTheirOwnUpToALimit() throws IOException {
    ScriptedJob job = job(1);
    List<Recorder.Visit> visits = new ArrayList<>();
    for (int call = 0; call < 100; call++) {
      visits.add(job.at(call, 0).enter(RECEIVE, "", 0, 0, 0, 0));
    }
    visits.forEach(job.at(200, 0)::leave);
    Timeline timeline = job.timeline();
    assertThat(timeline.tracks()).hasSize(64).allMatch(track -> track.calls().size() == 1);
    assertThat(timeline.summary.of(RECEIVE).calls).isEqualTo(100);
  }

  @Test
  void aRunOfPollsIsOneCallAndOneThatNeverReturnedLastsToTheEnd() throws IOException {
    ScriptedJob job = job(1);
    Site test = new Site("test", Activity.REQUESTS, "A.java:9", "A.main");
    for (long time : new long[] {100, 200, 300, 90_000}) {
      Recorder.Visit visit = job.at(time, 0).enter(test, "", 0, 0, 0, time);
      job.at(time + 10, 0).leave(visit);
    }
    job.enter(100_000, 0, RECEIVE);
    job.at(500_000, 0);
    assertThat(job.timeline().tracks().getFirst().calls())
        .extracting(call -> call.start, call -> call.end, call -> call.repeats)
        .containsExactly(
            tuple(100L, 310L, 3), tuple(90_000L, 90_010L, 1), tuple(100_000L, 500_000L, 0));
  }

  @Test
  void sitesAndCommunicatorsBeyondTheLimitsStillCount() throws IOException {
    ScriptedJob job = job(1);
    for (int line = 0; line < 3000; line++) {
      job.comm = "comm " + line;
      job.enter(line, 0, new Site("send", Activity.SEND, "A.java:" + line, "A.main"));
      job.leave(line, 0);
    }
    Timeline timeline = job.timeline();
    assertThat(timeline.summary.of(new Site("send", Activity.SEND, "", "")).calls).isEqualTo(952);
    List<Call> calls = timeline.tracks().getFirst().calls();
    assertThat(calls.get(2046).comm).isEqualTo("comm 2046");
    assertThat(calls.get(2047).site.site.place()).isEqualTo("A.java:2047");
    assertThat(calls.getLast().comm).isEmpty();
  }
}
