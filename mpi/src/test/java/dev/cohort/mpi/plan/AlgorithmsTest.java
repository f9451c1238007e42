package dev.cohort.mpi.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.plan.Scenario.InPlace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every algorithm gives the serial result, under the simulator's checks. */
class AlgorithmsTest {
  /** Returns the collectives that need no topology. */
  static Stream<Collective> collectives() {
    return Stream.of(Collective.values()).filter(collective -> !collective.amongNeighbors());
  }

  @Provide
  Arbitrary<Collective> anyCollective() {
    return Arbitraries.of(collectives().toList());
  }

  static Stream<Arguments> algorithms() {
    return collectives()
        .flatMap(c -> Planner.algorithms(c).stream().map(name -> Arguments.of(c, name)));
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  void onFewRanks(Collective collective, String algorithm) {
    for (int size = 1; size <= 17; size++) {
      for (int cells : lengths(collective, size)) {
        Scenario plain = Scenario.of(collective, size, 8, cells);
        for (int root = 0; root < (plain.isRooted() ? size : 1); root++) {
          for (InPlace inPlace : InPlace.values()) {
            check(plain.withRoot(root).with(true, inPlace), algorithm);
            if (plain.reduces()) {
              check(plain.withRoot(root).with(false, inPlace), algorithm);
            }
          }
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  void onManyRanks(Collective collective, String algorithm) {
    List<Integer> largest = List.of(1000, 1023, 1024);
    List<Integer> sizes = new ArrayList<>(List.of(31, 64, 100));
    if (algorithm.equals("direct")) {
      sizes.removeLast(); // It is for a handful of ranks.
    } else if (isQuadratic(collective, algorithm)) {
      sizes.add(largest.get(collective.name().length() % largest.size()));
    } else {
      sizes.addAll(largest);
    }
    for (int size : sizes) {
      Scenario plain =
          Scenario.of(
              collective, size, 64, takesVector(collective) ? Math.min(size, 50_000 / size) : 1);
      InPlace inPlace = size % 2 == 0 ? InPlace.NO_RANK : InPlace.EVERY_RANK;
      Scenario scenario =
          plain
              .withRoot(plain.isRooted() ? size / 3 : 0)
              .with(algorithm.equals("halving"), inPlace);
      assertThat(check(scenario, algorithm))
          .isLessThanOrEqualTo(depthLimit(collective, algorithm, size));
    }
  }

  @Property(tries = 500, edgeCases = EdgeCasesMode.NONE, seed = "1")
  void atRandom(
      @ForAll("anyCollective") Collective collective,
      @ForAll @IntRange(min = 1, max = 40) int size,
      @ForAll @IntRange(max = 16) int cellBits,
      @ForAll @IntRange(max = 9) int cells,
      @ForAll boolean commutative,
      @ForAll InPlace inPlace,
      @ForAll @IntRange(max = 1 << 20) int seed) {
    Scenario plain = Scenario.of(collective, size, 1, cells);
    int root = plain.isRooted() ? seed % size : 0;
    // A broadcast may cut at any cache line, which must not be inside one simulated value.
    int cell = collective == Collective.BROADCAST ? 1 << cellBits % 7 : 3 << cellBits;
    int length = takesVector(collective) ? cells * (1 + seed % 40) : cells;
    Scenario scenario =
        new Scenario(collective, size, root, cell, length, commutative, inPlace, seed);
    check(scenario, "the table's choice");
    Planner.algorithms(scenario.call(0)).forEach(algorithm -> check(scenario, algorithm));
  }

  /** Returns lengths that are empty, shorter than the rank count, and cut unevenly by lines. */
  private static int[] lengths(Collective collective, int size) {
    return takesVector(collective) ? new int[] {0, 1, size + 2, 9 * size + 3} : new int[] {0, 1, 5};
  }

  private static boolean takesVector(Collective collective) {
    return switch (collective) {
      case BROADCAST, REDUCE, ALL_REDUCE, SCAN, EXCLUSIVE_SCAN -> true;
      default -> false;
    };
  }

  /** Tells whether a run has a step or an input for every pair of ranks, which takes a second. */
  private static boolean isQuadratic(Collective collective, String algorithm) {
    return switch (collective) {
      case ALL_TO_ALL, ALL_TO_ALLV, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> true;
      case ALL_GATHER, ALL_GATHERV -> algorithm.equals("ring");
      default -> false;
    };
  }

  private static int depthLimit(Collective collective, String algorithm, int size) {
    int log = Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
    boolean scatters =
        collective == Collective.REDUCE_SCATTER || collective == Collective.REDUCE_SCATTER_BLOCK;
    return switch (algorithm) {
      case "linear", "direct" -> 1;
      case "central" -> 2;
      case "dissemination", "bruck" -> log;
      case "binomial" -> scatters ? 2 * log : log;
      case "halving" -> scatters ? log : 2 * log;
      case "butterfly", "doubling" -> log + 1;
      default -> 2 * size;
    };
  }

  /** Simulates a scenario, checks that no step is idle, and returns the depth. */
  static int check(Oracle scenario, String algorithm) {
    return check(scenario, algorithm, scenario.plans(algorithm));
  }

  static int check(Oracle scenario, String algorithm, List<Plan> plans) {
    try {
      plans.forEach(plan -> checkLean(scenario, plan));
      return Simulator.run(scenario, plans);
    } catch (IllegalStateException fault) {
      throw new AssertionError(algorithm + " in " + scenario + ": " + fault.getMessage(), fault);
    }
  }

  private static void checkLean(Oracle scenario, Plan plan) {
    boolean inFlight = false;
    for (Step step : plan.steps()) {
      Memory.require(inFlight || !(step instanceof Step.Await), "awaits nothing");
      Memory.require(
          Costs.bytes(step) > 0
              || step instanceof Step.Await
              || scenario.collective() == Collective.BARRIER,
          "has an empty step");
      inFlight = Costs.isMessage(step) || (inFlight && !(step instanceof Step.Await));
    }
    Memory.require(
        plan.steps().isEmpty() || !(plan.steps().getLast() instanceof Step.Await),
        "ends in an await");
  }
}
