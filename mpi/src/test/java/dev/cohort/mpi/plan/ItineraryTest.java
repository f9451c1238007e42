package dev.cohort.mpi.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ItineraryTest {
  @ParameterizedTest
  @EnumSource(names = {"GATHERV", "SCATTERV", "ALL_TO_ALLV"})
  void everyBlockArrivesAndOnlyOneRankOfEachHostUsesTheNetwork(Collective collective) {
    var random = new Random(collective.name().hashCode());
    for (int trial = 0; trial < 100; trial++) {
      int size = 3 + random.nextInt(12);
      int[] hosts = random.ints(size, 0, 2 + random.nextInt(size - 2)).toArray();
      int root = collective.hasRoot() ? random.nextInt(size) : 0;
      Placement placement = Placement.of(hosts);
      if (placement.isFlat()) {
        continue;
      }
      Scenario scenario = Scenario.of(collective, size, 8, 4).withRoot(root);
      List<Itinerary> ways =
          IntStream.range(0, size)
              .mapToObj(r -> Itinerary.of(scenario.call(r), placement))
              .toList();
      assertThat(networkUsers(ways, hosts).map(rank -> hosts[rank])).doesNotHaveDuplicates();
      for (int from = 0; from < size; from++) {
        for (int to = 0; to < size; to++) {
          assertThat(ways.get(from).takes(to, 8)).isEqualTo(hosts[from] != hosts[to]);
          for (int leg = 0; leg < Itinerary.LEGS; leg++) {
            assertThat(ways.get(from).destinations(leg).contains(to))
                .isEqualTo(ways.get(to).sources(leg).contains(from));
          }
          boolean hasBlock =
              !collective.hasRoot() || root == (collective == Collective.GATHERV ? to : from);
          if (hasBlock && hosts[from] != hosts[to]) {
            assertArrives(ways, from, to);
          }
        }
      }
    }
  }

  private static void assertArrives(List<Itinerary> ways, int from, int to) {
    int at = from;
    for (int leg = 0; leg < Itinerary.LEGS; leg++) {
      int next = ways.get(at).stop(leg, to);
      assertThat(next == at || ways.get(at).destinations(leg).contains(next)).isTrue();
      at = next;
    }
    assertThat(at).isEqualTo(to);
  }

  private static IntStream networkUsers(List<Itinerary> ways, int[] hosts) {
    return IntStream.range(0, hosts.length)
        .filter(
            rank ->
                IntStream.range(0, Itinerary.LEGS)
                    .mapToObj(ways.get(rank)::destinations)
                    .flatMap(List::stream)
                    .anyMatch(other -> hosts[other] != hosts[rank]));
  }
}
