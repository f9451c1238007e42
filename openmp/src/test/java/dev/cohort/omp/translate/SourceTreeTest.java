package dev.cohort.omp.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a build of several modules needs. */
class SourceTreeTest {
  @TempDir Path folder;

  @Test
  void theTranslationFollowsItsSources() throws Exception {
    write("from/module-info.java", "module m { requires dev.cohort.omp; }");
    write("from/p/Kept.java", "package p; class Kept { Generated later; }");
    Path gone = write("from/p/Gone.java", "package p; class Gone {}");
    Path foreign = write("to/p/Foreign.java", "");
    build();
    assertThat(folder.resolve("to/p/Gone.java")).exists();
    Files.delete(gone);
    build();
    assertThat(SourceTree.sourcesIn(folder.resolve("to")))
        .containsExactly(
            folder.resolve("to/module-info.java"), foreign, folder.resolve("to/p/Kept.java"));
  }

  @Test
  void aThreadPrivateFieldWorksInAnotherModule() throws Exception {
    Path library =
        write("a/Store.java", "class Store { static int[] own = {1};\n//omp threadprivate(own)\n}");
    Path user =
        write(
            "b/User.java",
            """
            class User {
              static Object sum() {
                int sum = 0;
                Store.own[0] = 10;
                //omp parallel reduction(+:sum) copyin(own)
                sum += ++Store.own[0];
                return sum;
              }
            }
            """);
    Path classes = folder.resolve("classes");
    Programs.translated(List.of(library), Translator.Mode.RUN, classes);
    List<Path> classPath = new ArrayList<>(Programs.translator(Translator.Mode.BUILD).classPath());
    classPath.add(classes);
    Translator second =
        new Translator(classPath, List.of(), List.of(), UTF_8, Translator.Mode.BUILD);
    assertThat(Programs.compile(second.translate(List.of(user)), classes).run("User.sum", 3))
        .isEqualTo("[33]");
  }

  private void build() throws Exception {
    Path from = folder.resolve("from");
    Translator translator =
        new Translator(List.of(), List.of(from), List.of(), UTF_8, Translator.Mode.BUILD);
    SourceTree.write(
        SourceTree.translate(translator, from, SourceTree.sourcesIn(from)),
        from,
        folder.resolve("to"),
        UTF_8);
  }

  private Path write(String name, String text) throws Exception {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
