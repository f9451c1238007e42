package dev.cohort.omp.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class RefusalsTest {
  @TestFactory
  Stream<DynamicTest> nameTheVariableThatWouldDiffer(@TempDir Path folder) throws Exception {
    List<Path> files = SourceTree.sourcesIn(Programs.resource("refused"));
    Programs programs = Programs.translated(files, Translator.Mode.RUN, folder);
    return Pattern.compile("// (.*)\\R  static Object (\\w+)")
        .matcher(Files.readString(files.getLast()))
        .results()
        .map(
            each ->
                dynamicTest(
                    each.group(2),
                    () ->
                        assertThat(programs.run("Hidden." + each.group(2), 2))
                            .contains("Refusal", each.group(1))));
  }
}
