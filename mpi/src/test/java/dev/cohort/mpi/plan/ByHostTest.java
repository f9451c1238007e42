package dev.cohort.mpi.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.plan.Scenario.InPlace;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Plans that go host by host give the serial result, and spare the network. */
class ByHostTest {
  @ParameterizedTest
  @MethodSource("dev.cohort.mpi.plan.AlgorithmsTest#collectives")
  void giveTheSerialResultOnAnyHosts(Collective collective) {
    var random = new Random(collective.name().hashCode());
    List<String> algorithms = Planner.algorithms(collective);
    for (int trial = 0; trial < 400; trial++) {
      int size = 3 + random.nextInt(trial % 10 == 0 ? 40 : 8);
      IntStream labels = random.ints(size, 0, 2 + random.nextInt(size - 2));
      int[] hosts = (random.nextBoolean() ? labels.sorted() : labels).toArray();
      var scenario =
          new Scenario(
              collective,
              size,
              collective.hasRoot() ? random.nextInt(size) : 0,
              collective.reduces() ? 3 << random.nextInt(14) : 8,
              random.nextInt(10),
              random.nextBoolean(),
              InPlace.values()[random.nextInt(InPlace.values().length)],
              trial);
      String algorithm =
          trial % 2 == 0 ? "the table's choice" : algorithms.get(trial / 2 % algorithms.size());
      AlgorithmsTest.check(scenario, algorithm, plans(scenario, hosts, algorithm));
    }
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_NONE,
      names = {"NEIGHBOR.*", "GATHERV", "SCATTERV", "ALL_TO_ALLV"})
  void onlyOneRankOfEachHostUsesTheNetwork(Collective collective) {
    int[] hosts = IntStream.range(0, 32).map(rank -> rank / 8).toArray();
    var scenario = Scenario.of(collective, 32, 8, 4).withRoot(collective.hasRoot() ? 11 : 0);
    assertThat(networkUsers(scenario, hosts).map(rank -> hosts[rank])).containsExactly(0, 1, 2, 3);
  }

  @Test
  void anOperatorThatDoesNotCommuteKeepsRankOrderOnScatteredHosts() {
    int[] hosts = {0, 1, 0, 1, 0, 1};
    Scenario commuting = Scenario.of(Collective.ALL_REDUCE, 6, 8, 4);
    Scenario ordered = commuting.with(false, InPlace.NO_RANK);
    assertThat(networkUsers(commuting, hosts)).containsExactly(0, 1);
    assertThat(plans(ordered, hosts, "")).isEqualTo(ordered.plans(""));
  }

  private static IntStream networkUsers(Scenario scenario, int[] hosts) {
    List<Plan> plans = plans(scenario, hosts, "");
    return IntStream.range(0, hosts.length)
        .filter(
            rank ->
                plans.get(rank).steps().stream()
                    .anyMatch(step -> hosts[peer(step, rank)] != hosts[rank]));
  }

  private static int peer(Step step, int self) {
    return switch (step) {
      case Step.Send send -> send.peer();
      case Step.Receive receive -> receive.peer();
      case Step.ReceiveAndReduce receive -> receive.peer();
      default -> self;
    };
  }

  private static List<Plan> plans(Scenario scenario, int[] hosts, String algorithm) {
    Placement placement = Placement.of(hosts);
    return IntStream.range(0, hosts.length)
        .mapToObj(rank -> Planner.plan(scenario.call(rank), placement, algorithm))
        .toList();
  }
}
