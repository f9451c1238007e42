package dev.cohort.contractor.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderTest {
  private static final String TEXT =
      """
      name = "café"
      processors = 8
      shape = "cache"
      nodes = ["a", "b"]
      workers = "x.Worker"
      """;

  @TempDir Path folder;

  @Test
  void aHeaderMeansTheSameHoweverItWasSaved() throws IOException {
    List<String> classPath = List.of(folder.toString());
    Header meant =
        new Header(
            "café",
            8,
            Shape.CACHE,
            List.of("a", "b"),
            "x.Worker",
            "",
            "",
            classPath,
            List.of(),
            Origin.NONE);
    for (String text :
        List.of(
            TEXT,
            TEXT.strip(),
            "\uFEFF" + TEXT.replace("\n", "\r\n"),
            "# Ours.\n\n" + TEXT.replace("\n", " \t# why\n\n\t"),
            TEXT.replace('"', '\'').replace(" = ", "=").replace("cache", "Cache"),
            TEXT.replace(", ", ",\n  ").replace("]", ",\n]"))) {
      assertThat(read(text.getBytes(UTF_8)))
          .as(text)
          .usingRecursiveComparison()
          .ignoringFields("origin")
          .isEqualTo(meant);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          procesors = 2             | there is no key 'procesors'
          [header]                  | there is no key 'header'
          processors = 0            | processors must be a whole number
          processors = "2"          | processors must be a whole number
          processors = 2.5          | processors must be a whole number
          processors: 2             | Unexpected ':'
          shape = "round"           | shape must be "scattered"
          nodes = "a,b"             | nodes must be a list
          nodes = ["-oProxy=x"]     | -oProxy=x
          manager = "Absent.java"   | there is no file
          manager = "Main.class"    | manager must be a .java file
          class-path = ["lib\\test"] | for a backslash, write two
          jvm-options = ["Xmx1g"]   | 'Xmx1g' is no option
          workers = "Again"         | workers previously defined
          name = “curly”            | Unexpected
          """)
  void anErrorNamesItsLine(String line, String cause) {
    assertThatThrownBy(() -> read(("workers = 'Main'\r\n\r\n" + line + "\r\n").getBytes(UTF_8)))
        .isInstanceOf(ContractorException.class)
        .hasMessageStartingWith(folder.resolve(Header.FILE) + ", line 3: ")
        .hasMessageContaining(cause);
  }

  @Test
  void anErrorInAListNamesItsElementsLine() {
    for (String bad : List.of("'absent'", "7")) {
      String text = "workers = 'Main'\nclass-path = [\n  '.', # Ours.\n\n  " + bad + ",\n  '.'\n]";
      assertThatThrownBy(() -> read(text.getBytes(UTF_8))).hasMessageContaining(", line 5: ");
    }
  }

  @Test
  void anOptionThatJavaRefusesNamesItsLine() throws IOException {
    JvmProbe.check(read((TEXT + "jvm-options = ['-Xmx1g', '--enable-preview']").getBytes(UTF_8)));
    Header bad = read((TEXT + "jvm-options = ['-ea', '-Xmx1gb']").getBytes(UTF_8));
    assertThatThrownBy(() -> JvmProbe.check(bad)).hasMessageMatching(".*, line 6: .* -Xmx1gb");
  }

  @Test
  void otherEncodingsAreRefused() {
    for (byte[] bytes : List.of(TEXT.getBytes(UTF_16), TEXT.getBytes(ISO_8859_1))) {
      assertThatThrownBy(() -> read(bytes))
          .hasMessageMatching(".*line 1: .*save the file as UTF-8");
    }
  }

  @Test
  void aJarsWorkersAreItsMainClass() throws IOException {
    Path jar = folder.resolve("solver.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new ZipEntry(Header.FILE));
      out.write("processors = 3".getBytes(UTF_8));
    }
    Header header = Header.of("solver.jar", folder);
    assertThat(header.processors()).isEqualTo(3);
    assertThat(header.workers()).isEqualTo(jar.toString());
  }

  @Test
  void anyOtherProgramHasTheDefaultHeader() throws IOException {
    assertThat(Header.of("x.Main", folder))
        .isEqualTo(
            new Header(
                "x.Main",
                1,
                Shape.SCATTERED,
                List.of(),
                "x.Main",
                "",
                "",
                List.of(),
                List.of(),
                Origin.NONE));
  }

  private Header read(byte[] bytes) throws IOException {
    Files.write(folder.resolve(Header.FILE), bytes);
    return Header.of(".", folder);
  }
}
