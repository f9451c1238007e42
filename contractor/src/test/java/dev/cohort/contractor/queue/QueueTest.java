package dev.cohort.contractor.queue;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.contractor.Event;
import dev.cohort.contractor.JobRecord;
import dev.cohort.contractor.JobRecord.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;

/** The queue's promises, in simulations. {@code -Dseeds=N} runs more of them. */
class QueueTest {
  private static final int SEEDS = Integer.getInteger("seeds", 300);
  private static final List<String> NODES = List.of("a", "b", "c");
  private static final String TURNED_BACK = "it never reached";

  @Test
  void whateverFailsAJobRunsOnceOrIsReportedWithTheReason() {
    Set<String> seen = new HashSet<>();
    forEachSeed(
        seed -> {
          Simulation lab = new Simulation(seed, 4, 3, 2, 0);
          lab.breaks = 0.1;
          lab.deaths = seed % 2 * 0.01;
          Map<String, String> origins = new LinkedHashMap<>();
          Set<String> cancelled = new HashSet<>();
          for (int i = 0; i < 20; i++) {
            String origin = Character.toString('a' + lab.random.nextInt(4));
            List<String> list = new ArrayList<>(NODES);
            Collections.shuffle(list, lab.random);
            String id = lab.submit(origin, 1 + lab.random.nextInt(3), list.get(0), list.get(1));
            lab.run(lab.random.nextInt(15));
            if (!id.isEmpty()) {
              origins.put(id, origin);
              if (lab.random.nextInt(8) == 0 && cancelled.add(id)) {
                lab.node(origin).step(queue -> queue.cancel(id));
              }
            }
          }
          lab.finish();
          origins.forEach(
              (id, origin) -> {
                JobRecord job = lab.node(origin).recordOf(id);
                switch (job.state()) {
                  case DONE -> assertThat(lab.starts).containsEntry(id, job.node());
                  case CANCELLED -> assertThat(cancelled).contains(id);
                  default ->
                      assertThat(job.message()).as("%s", job).endsWith("died while the job ran");
                }
                seen.add(wasTurnedBack(job) ? TURNED_BACK : job.state().name());
              });
          for (String name : NODES) {
            lab.node(name)
                .step(
                    queue ->
                        assertThat(queue.status().free()).isEqualTo(queue.status().processors()));
          }
        });
    assertThat(seen).containsExactlyInAnyOrder("DONE", "CANCELLED", "FAILED", TURNED_BACK);
  }

  @Test
  void equalJobsStartInTheOrderSubmittedOnAllNodes() {
    forEachSeed(
        seed -> {
          Simulation lab = new Simulation(seed, 16, 8, 8, 0);
          for (int i = 0; i < 12; i++) {
            lab.submit(seed % 2 == 0 ? "a" : "d", 8, "a", "b", "c");
            lab.run(lab.random.nextInt(6));
          }
          lab.finish();
          assertThat(List.copyOf(lab.starts.keySet())).hasSize(12).isSorted();
        });
  }

  @Test
  void overBrokenLinksANodeServesJobsOfAllSizesInTheirOrder() {
    forEachSeed(
        seed -> {
          Simulation lab = new Simulation(seed, 4, 4);
          lab.breaks = 0.1;
          for (int i = 0; i < 20; i++) {
            lab.submit("a", 1 + lab.random.nextInt(4), "a", "b");
            lab.run(lab.random.nextInt(6));
          }
          lab.finish();
          assertThat(lab.starts).hasSize(20);
          // A job that is lost on its way is overtaken until that is known.
          lab.starts.keySet().removeIf(id -> wasTurnedBack(lab.node("a").recordOf(id)));
          for (String name : List.of("a", "b")) {
            assertThat(lab.starts.keySet().stream().filter(id -> name.equals(lab.starts.get(id))))
                .isSorted();
          }
        });
  }

  @Test
  void smallJobsFromAnotherNodeDoNotStarveALargeOne() {
    Simulation lab = new Simulation(1, 4, 0);
    String first = lab.submit("a", 1, "a");
    String large = lab.submit("a", 4, "a");
    String small = lab.submit("b", 1, "b", "a");
    lab.settle();
    assertThat(lab.starts).containsOnlyKeys(first);
    lab.finish();
    assertThat(lab.starts.keySet()).containsExactly(first, large, small);
  }

  @Test
  void aJobGoesRoundAndThenStartsOnTheNodeThatFreesUpFirst() {
    Simulation lab = new Simulation(1, 1, 1, 1);
    NODES.forEach(name -> lab.submit(name, 1, name));
    String id = lab.submit("a", 1, "a", "b", "c");
    lab.settle();
    String later = lab.submit("c", 1, "c");
    lab.node("c").end("job002");
    lab.settle();
    assertThat(lab.starts.lastEntry()).isEqualTo(entry(id, "c"));
    assertThat(lab.starts).doesNotContainKey(later);
    assertThat(stepsOf(lab.node("a").recordOf(id)))
        .containsExactly(
            "QUEUED a", "FORWARDED b", "FORWARDED c", "QUEUED a", "FORWARDED c", "STARTED c");
  }

  @Test
  void nodesThatAreDownOrTooSmallAreSkipped() {
    Simulation lab = new Simulation(1, 1, 4, 4);
    lab.node("b").isOff = true;
    lab.node("b").die();
    String id = lab.submit("a", 2, "a", "b", "c");
    lab.finish();
    assertThat(stepsOf(lab.node("a").recordOf(id)))
        .containsExactly(
            "QUEUED a", "SKIPPED a", "SKIPPED b", "FORWARDED c", "STARTED c", "ENDED c");
  }

  @Test
  void aJobOutlivesTheMachineThatSubmittedIt() {
    Simulation lab = new Simulation(1, 0, 1, 1);
    List<String> ids = NODES.stream().map(_ -> lab.submit("a", 1, "b", "c")).toList();
    lab.settle();
    lab.node("a").isOff = true;
    lab.node("a").die();
    lab.finish();
    assertThat(lab.starts).containsOnlyKeys(ids);
  }

  @Test
  void aJobIsNotSentAgainToANodeThatHasLostItsStore() {
    Simulation lab = new Simulation(1, 0, 1);
    String id = lab.submit("a", 1, "a", "b");
    lab.settle();
    lab.node("b").dieAndLoseTheStore();
    lab.finish();
    assertThat(lab.node("a").recordOf(id).state()).isEqualTo(State.FAILED);
    assertThat(lab.node("a").recordOf(id).message()).endsWith("b, which has lost its queue");
  }

  @Test
  void aJobThatItsNodeHasForgottenIsNotSentAgain() {
    Simulation lab = new Simulation(1, 0, 1);
    String id = lab.submit("a", 1, "a", "b");
    while (lab.starts.isEmpty()) {
      lab.run(1);
    }
    // It has yet to hear that the job has arrived.
    lab.node("a").die();
    lab.node("b").end(id);
    lab.node("b").forget(id);
    lab.finish();
    assertThat(lab.node("a").recordOf(id).message()).endsWith("has been told to forget jobs");
  }

  private static boolean wasTurnedBack(JobRecord job) {
    return job.history().stream().map(Event::detail).anyMatch(text -> text.startsWith(TURNED_BACK));
  }

  private static List<String> stepsOf(JobRecord job) {
    return job.history().stream().map(event -> event.kind() + " " + event.node()).toList();
  }

  private static void forEachSeed(LongConsumer simulation) {
    for (long seed = 0; seed < SEEDS; seed++) {
      try {
        simulation.accept(seed);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("with seed " + seed + ": " + e, e);
      }
    }
  }
}
