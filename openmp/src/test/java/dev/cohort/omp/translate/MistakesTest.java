package dev.cohort.omp.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class MistakesTest {
  private static final String HEAD =
      "class Wrong { int f; int[] bins; int get() { return f; } int twice() { return 2 * get(); }"
          + " void count(int i) { bins[i]++; } void run(int n, int j, double sum, double[] a) {\n";

  @TestFactory
  Stream<DynamicTest> areErrorsWithFileAndLine(@TempDir Path folder) throws Exception {
    return Stream.of(Files.readString(Programs.resource("mistakes.txt")).split("\\R\\R", -1))
        .skip(1)
        .map(body -> dynamicTest(body, () -> check(body, folder.resolve("Wrong.java"))));
  }

  private static void check(String body, Path file) throws Exception {
    String[] parts = body.split("\\R>> ", 2);
    String[] rest = (parts[1] + "\n").split("\\R", 2);
    Files.writeString(file, HEAD + parts[0] + "\n" + rest[1] + "}}");
    String place = file + ":" + (parts[0].lines().count() + 1) + ": error: ";
    assertThatThrownBy(
            () -> Programs.translator(Translator.Mode.READ).translate(List.of(file)), body)
        .isInstanceOf(TranslationException.class)
        .satisfies(e -> assertThat(e.getMessage()).startsWith(place).contains(rest[0]));
  }
}
