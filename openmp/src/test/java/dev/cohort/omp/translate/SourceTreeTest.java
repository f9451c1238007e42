package dev.cohort.omp.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
  void threadPrivateAndCopiedFieldsAreKnownInAnotherModule() throws Exception {
    Path library =
        write(
            "a/Store.java",
            """
            class Store {
              static int plain;
              static int[] own = {1};
              //omp threadprivate(own)
              int index;

              void each(Runnable action) {
                //omp parallel for
                for (index = 0; index < 3; index++) action.run();
              }
            }
            """);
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

              static Object peek() {
                Store store = new Store();
                store.each(() -> Math.abs(store.index));
                return store;
              }
            }
            """);
    Path classes = folder.resolve("classes");
    Programs.translated(List.of(library), Translator.Mode.RUN, classes);
    List<Path> classPath = new ArrayList<>(Programs.translator(Translator.Mode.BUILD).classPath());
    classPath.add(classes);
    Translator second =
        new Translator(classPath, List.of(), List.of(), UTF_8, Translator.Mode.BUILD);
    Programs programs = Programs.compile(second.translate(List.of(user)), classes);
    assertThat(programs.run("User.sum", 3)).isEqualTo("[33]");
    assertThat(programs.run("User.peek", 3)).contains("copy of Store.index, but User.java:12");
    Path copier =
        write(
            "b/Copier.java",
            """
            class Copier {
              void each(Runnable action) {
                //omp parallel private(plain)
                if (++Store.plain > 0) action.run();
              }
            }
            """);
    assertThatThrownBy(() -> second.translate(List.of(copier)))
        .hasMessageContaining("copy of plain, which the compiled class Store may use");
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
