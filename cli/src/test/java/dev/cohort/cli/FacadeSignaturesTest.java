package dev.cohort.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Classes that were compiled against an original link with its facade. */
class FacadeSignaturesTest {
  @ParameterizedTest
  @EnumSource(Api.class)
  void aFacadeHasAllThatItsOriginalHas(Api api) throws Exception {
    List<URL> entries = new ArrayList<>();
    for (String entry :
        CommandFixture.join(api.classPath(), ClassPaths.entryOf("dev.cohort.mpi.Mpi"))) {
      entries.add(Path.of(entry).toUri().toURL());
    }
    try (var facade = new URLClassLoader(entries.toArray(URL[]::new), null)) {
      Map<String, List<String>> original = factsOf(api);
      assertThat(original).containsKeys("mpi.MPI", "mpi.Comm");
      for (String type : original.keySet()) {
        assertThat(Signatures.of(facade.loadClass(type))).as(type).containsAll(original.get(type));
      }
    }
  }

  private Map<String, List<String>> factsOf(Api api) throws Exception {
    try (var list =
        getClass().getResourceAsStream(api.name().toLowerCase(Locale.ROOT) + "-signatures.txt")) {
      return new String(list.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split(": ", 2))
          .collect(groupingBy(parts -> parts[0], mapping(parts -> parts[1], toList())));
    }
  }
}
