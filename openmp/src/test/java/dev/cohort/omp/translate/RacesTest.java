package dev.cohort.omp.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class RacesTest {
  @TestFactory
  Stream<DynamicTest> nameTheArrayAndBothLines(@TempDir Path folder) throws Exception {
    Path file = Programs.resource("Races.java");
    List<String> lines = Files.readAllLines(file);
    Programs races = Programs.translated(List.of(file), Translator.Mode.CHECK_RACES, folder);
    return races.cases().stream()
        .map(name -> dynamicTest(name, () -> check(name, races.run(name, 2), lines)));
  }

  private static void check(String name, String report, List<String> lines) {
    if (name.startsWith("Races.none")) {
      assertThat(report).as(name).isEqualTo("[1225]");
      return;
    }
    assertThat(report).as(name).contains("RaceError");
    String mark = "// " + name.substring("Races.".length()) + ": ";
    for (int i = 0; i < lines.size(); i++) {
      int at = lines.get(i).indexOf(mark);
      if (at >= 0) {
        assertThat(report)
            .contains("the array " + lines.get(i).substring(at + mark.length()))
            .containsPattern("Races.java:" + (i + 1) + "\\b");
      }
    }
  }
}
