package dev.cohort.launcher.job;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.launcher.Binding;
import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.Host;
import dev.cohort.launcher.Hosts;
import dev.cohort.launcher.JavaCommand;
import dev.cohort.launcher.JobPart;
import dev.cohort.launcher.JobRequest;
import dev.cohort.launcher.Mapping;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  private static final JavaCommand MAIN = new JavaCommand(List.of(), List.of(), "Main", List.of());

  /** Every host has three cores. */
  private static String place(String hosts, String ranks, int ranksPerHost, boolean byHost) {
    JobRequest request =
        new JobRequest(
            Stream.of(ranks.split(" ", -1))
                .map(n -> new JobPart(Integer.parseInt(n), MAIN))
                .toList(),
            Cluster.LOCAL.withHosts(Hosts.parse(hosts)),
            new Mapping(ranksPerHost, byHost, Binding.NONE),
            Optional.empty(),
            false);
    return Placement.of(request, _ -> 3).stream()
        .map(part -> part.stream().map(Host::name).collect(joining()))
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a:4,b:4             | 5    | 0 | false | aaaab
          a:2,b:*             | -1   | 0 | false | aabbb
          a,b,c               | 7    | 0 | false | aaabbcc
          a:4,b:2             | 12   | 0 | false | aaaaaaaabbbb
          a:1 max_slots=2,b:1 | 6    | 0 | false | aabbbb
          a:3,b:1             | 4    | 0 | true  | abaa
          a:2,b:2             | 8    | 0 | true  | abababab
          a:9,b               | -1   | 2 | false | aabb
          a:2,b:2             | 1 -1 | 0 | false | a abb
          """)
  void ranksFillSlotsAndThenKeepTheirProportion(
      String hosts, String ranks, int ranksPerHost, boolean byHost, String placed) {
    assertThat(place(hosts, ranks, ranksPerHost, byHost)).isEqualTo(placed);
  }

  @ParameterizedTest
  @CsvSource({
    "a max_slots=2, 3, leave room for 2",
    "a:2, 2 -1, no slot is left",
    "a, 999999999, at most 100000 ranks"
  })
  void whatCannotFitIsRefused(String hosts, String ranks, String message) {
    assertThatThrownBy(() -> place(hosts, ranks, 0, false)).hasMessageContaining(message);
  }
}
