package dev.cohort.mpi.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.plan.Scenario.InPlace;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the planner chooses, and what its plans cost. */
class PlannerTest {
  private static final int MIB = 1 << 20;
  private static final int[] SIZES = {2, 3, 5, 8, 13, 17, 100};

  @ParameterizedTest
  @CsvSource({
    "BARRIER,              Send Receive,          Send Receive",
    "BROADCAST,            Send,                  Receive",
    "GATHER,               Receive Copy,          Send",
    "SCATTER,              Send Copy,             Receive",
    "ALL_GATHER,           Send Receive Copy,     Send Receive Copy",
    "ALL_TO_ALL,           Send Receive Copy,     Send Receive Copy",
    "REDUCE,               ReceiveAndReduce,      Send",
    "ALL_REDUCE,           Send ReceiveAndReduce, Send ReceiveAndReduce",
    "REDUCE_SCATTER_BLOCK, Send ReceiveAndReduce, Send ReceiveAndReduce",
    "SCAN,                 Send Copy,             ReceiveAndReduce",
    "EXCLUSIVE_SCAN,       Send,                  Receive"
  })
  void twoRanksDoTheLeastAtEverySize(Collective collective, String first, String second) {
    int most = collective == Collective.ALL_REDUCE ? 1 << 12 : 1 << 29;
    for (int cells = 1; cells <= most; cells *= 2) {
      for (boolean commutative : new boolean[] {true, false}) {
        List<Plan> plans =
            Scenario.of(collective, 2, 8, cells).with(commutative, InPlace.NO_RANK).plans(null);
        assertThat(plans).map(PlannerTest::outline).containsExactly(first, second);
        assertThat(plans).map(Plan::scratchBytes).containsOnly(0L);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(InPlace.class)
  void twoRanksReduceALongVectorWithNoScratchOrCopy(InPlace inPlace) {
    List<Plan> plans =
        Scenario.of(Collective.ALL_REDUCE, 2, 8, MIB).with(true, inPlace).plans(null);
    assertThat(plans).map(PlannerTest::outline).noneMatch(steps -> steps.contains("Copy"));
    assertThat(plans).map(Plan::scratchBytes).containsOnly(0L);
  }

  @ParameterizedTest
  @EnumSource(names = {"ALL_REDUCE", "SCAN", "EXCLUSIVE_SCAN"})
  void alternatingBuffersEndInTheResultWithoutACopy(Collective collective) {
    for (int size = 2; size <= 40; size++) {
      List<Plan> plans = Scenario.of(collective, size, 8, 1).plans(null);
      assertThat(plans.subList(1, size))
          .flatMap(Plan::steps)
          .noneMatch(Step.Copy.class::isInstance);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*V|ALL_TO_ALL|REDUCE_SCATTER|NEIGHBOR.*")
  void shortDataHasPlansOfLogarithmicSize(Collective collective) {
    int size = 1_000_000;
    for (boolean commutative : new boolean[] {true, false}) {
      Scenario scenario = Scenario.of(collective, size, 8, 1).with(commutative, InPlace.NO_RANK);
      for (int rank : new int[] {0, 1, size / 2, size - 1}) {
        assertThat(Planner.plan(scenario.call(rank)).steps()).hasSizeBetween(1, 4 * 20);
      }
    }
  }

  @Test
  void shortAllToAllSendsLogarithmicallyManyMessages() {
    List<Step> steps = Planner.plan(Scenario.of(Collective.ALL_TO_ALL, 1000, 8, 1).call(7)).steps();
    assertThat(steps).filteredOn(Step.Send.class::isInstance).hasSize(10);
    assertThat(steps).hasSizeLessThan(2100);
  }

  /** The limit is a multiple of all blocks but one, which is the least that any rank must move. */
  @ParameterizedTest
  @CsvSource({
    "BROADCAST,            scatter-allgather, true,  2",
    "REDUCE,               halving,           true,  2",
    "REDUCE,               pairwise,          true,  2",
    "ALL_REDUCE,           halving,           true,  2",
    "ALL_REDUCE,           ring,              true,  2",
    "GATHER,               linear,            false, 1",
    "SCATTER,              linear,            false, 1",
    "ALL_GATHER,           bruck,             false, 1",
    "ALL_GATHER,           ring,              false, 1",
    "ALL_TO_ALL,           pairwise,          false, 1",
    "REDUCE_SCATTER_BLOCK, halving,           false, 1",
    "REDUCE_SCATTER_BLOCK, pairwise,          false, 1"
  })
  void longDataMovesNoMoreThanItMust(
      Collective collective, String algorithm, boolean splits, int passes) {
    for (int size : SIZES) {
      Scenario scenario = Scenario.of(collective, size, MIB, splits ? 64 * size : 64);
      long limit = 64L * MIB * (size - 1) * passes;
      assertThat(scenario.plans(algorithm)).map(Costs::traffic).allMatch(bytes -> bytes <= limit);
      if (size > 4) {
        assertThat(scenario.plans(null)).map(Costs::traffic).allMatch(bytes -> bytes <= limit);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ALL_TO_ALL", "ALL_TO_ALLV"})
  void allToAllBoundsItsMessagesAndWorkingSpace(Collective collective) {
    Scenario scenario = Scenario.of(collective, 100, MIB, 4);
    assertThat(scenario.plans(null)).map(Costs::mostInFlight).allMatch(count -> count <= 32);
    assertThat(scenario.with(true, InPlace.EVERY_RANK).plans(null))
        .allMatch(plan -> plan.scratchBytes() <= 4 * MIB);
  }

  @ParameterizedTest
  @CsvSource({
    "BROADCAST,  scatter-allgather, 1,  1001,  64",
    "BROADCAST,  scatter-allgather, 1,  100,   64",
    "ALL_REDUCE, ring,              8,  1001,  64",
    "ALL_REDUCE, halving,           12, 1001,  192",
    "REDUCE,     pairwise,          96, 1001,  192"
  })
  void vectorsAreCutBetweenCacheLines(
      Collective collective, String algorithm, int cell, int cells, int grain) {
    assertThat(Scenario.of(collective, 7, cell, cells).plans(algorithm))
        .flatMap(Plan::steps)
        .filteredOn(Step.Send.class::isInstance)
        .map(step -> ((Step.Send) step).from().offset())
        .anyMatch(offset -> offset > 0)
        .allMatch(offset -> offset % grain == 0);
  }

  @ParameterizedTest
  @CsvSource({
    "BARRIER,    3,  0,    direct",
    "BARRIER,    16, 0,    central",
    "ALL_GATHER, 16, 9000, direct",
    "ALL_GATHERV, 3, 1,    direct",
    "ALL_GATHER, 17, 1,    bruck",
    "ALL_REDUCE, 4,  1,    direct",
    "ALL_REDUCE, 8,  1,    direct",
    "ALL_REDUCE, 8,  64,   central",
    "ALL_REDUCE, 8,  1000, butterfly",
    "ALL_REDUCE, 3,  99000, board"
  })
  void aCrowdTakesFewRoundsOrFewCopies(Collective collective, int size, int cells, String name) {
    Call call = Scenario.of(collective, size, 8, cells).call(1);
    assertThat(Planner.plan(call, Placement.CROWD, null)).isEqualTo(Planner.plan(call, name));
  }

  @Test
  void aPreferenceHoldsOnlyWhereItApplies() {
    Scenario scenario = Scenario.of(Collective.ALL_REDUCE, 8, 8, 64);
    Call commuting = scenario.call(3);
    Call ordered = scenario.with(false, InPlace.NO_RANK).call(3);
    assertThat(Planner.algorithms(Collective.ALL_REDUCE))
        .containsExactly("board", "butterfly", "central", "direct", "halving", "ring");
    assertThat(Planner.algorithms(ordered))
        .containsExactly("butterfly", "central", "direct", "ring");
    assertThat(Planner.plan(commuting, "halving")).isNotEqualTo(Planner.plan(commuting));
    assertThat(Planner.plan(ordered, "halving")).isEqualTo(Planner.plan(ordered));
    assertThat(Planner.plan(commuting, "bruck")).isEqualTo(Planner.plan(commuting));
  }

  private static String outline(Plan plan) {
    return plan.steps().stream()
        .map(step -> step.getClass().getSimpleName())
        .collect(Collectors.joining(" "));
  }
}
