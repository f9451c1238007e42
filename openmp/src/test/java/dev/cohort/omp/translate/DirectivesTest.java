package dev.cohort.omp.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Holds translated programs to their serial runs. */
class DirectivesTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> giveTheSerialResultAndNoRace() throws Exception {
    List<Path> files = SourceTree.sourcesIn(Programs.resource("directives"));
    Programs serial = Programs.serial(files, folder.resolve("serial"));
    Programs parallel = Programs.translated(files, Translator.Mode.RUN, folder.resolve("parallel"));
    Programs checked =
        Programs.translated(files, Translator.Mode.CHECK_RACES, folder.resolve("checked"));
    return serial.cases().stream()
        .map(
            name ->
                dynamicTest(
                    name,
                    () -> {
                      String expected = serial.run(name, 1);
                      assertThat(expected).as(name).doesNotStartWith("threw");
                      for (int threads : new int[] {1, 2, 3, 5}) {
                        assertThat(parallel.run(name, threads))
                            .as("%s on %d", name, threads)
                            .isEqualTo(expected);
                      }
                      assertThat(checked.run(name, 3)).as("%s, checked", name).isEqualTo(expected);
                    }));
  }

  @Test
  void teamsHaveTheThreadsAndSchedulesThatTheyAskFor() throws Exception {
    Programs teams =
        Programs.translated(List.of(Programs.resource("Teams.java")), Translator.Mode.RUN, folder);
    assertThat(teams.run("Teams.sizes", 3)).isEqualTo("[[3, 2, 1, 4, 1]]");
    assertThat(teams.run("Teams.owners", 3)).isEqualTo("[[0001122, 0011220]]");
    assertThat(teams.run("Teams.ownCopies", 3)).isEqualTo("[[[10, 11, 12], [7, 7, 7], 3, 1]]");
    assertThat(teams.run("Teams.noWait", 2)).isEqualTo("[true]");
    assertThat(teams.run("Teams.tasksRunAtOnce", 2)).isEqualTo("[true]");
  }

  @Test
  void writeTheSameCodeInALocaleWithOtherDigits() throws Exception {
    List<Path> files = SourceTree.sourcesIn(Programs.resource("directives"));
    Translator translator = Programs.translator(Translator.Mode.CHECK_RACES);
    var expected = translator.translate(files);
    Locale before = Locale.getDefault(Locale.Category.FORMAT);
    Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("ar-EG"));
    try {
      assertThat(translator.translate(files)).isEqualTo(expected);
    } finally {
      Locale.setDefault(Locale.Category.FORMAT, before);
    }
  }

  @Test
  void keepEveryLine() throws Exception {
    List<Path> files = SourceTree.sourcesIn(Programs.resource("directives"));
    var texts = Programs.translator(Translator.Mode.RUN).translate(files);
    for (Path file : files) {
      assertThat(texts.get(file))
          .contains("OmpRuntime")
          .hasLineCount(Files.readAllLines(file).size());
    }
  }
}
