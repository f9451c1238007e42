package dev.cohort.contractor.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.launcher.remote.Depot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackerTest {
  @TempDir Path folder;
  @TempDir Path depot;

  @Test
  void aMainClassMayBeInAFolderAJarOrMemory() throws IOException {
    Files.createFile(folder.resolve("Plain.class"));
    Path jar = Files.createDirectory(folder.resolve("lib")).resolve("a b.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new ZipEntry("x/Packed.class"));
    }
    assertThat(pack("Plain").workers()).isEqualTo("Plain");
    assertThat(pack("x.Packed", "lib/*").workers()).isEqualTo("x.Packed");
    assertThat(pack("x.Made").workers()).isEqualTo("x.Made");
  }

  @Test
  void aMissingMainClassIsRefused() throws IOException {
    assertThatThrownBy(() -> pack("x.Typo"))
        .hasMessage("there is no class x.Typo on the class path");
    Files.createDirectory(folder.resolve("solver"));
    assertThatThrownBy(() -> pack("solver")).hasMessageEndingWith("solver has no contractor.toml");
  }

  @ParameterizedTest
  @CsvSource({
    "manager, Typo, there is no class Typo",
    "coordinator, Broken.java, cannot compile",
    "manager, empty.jar, names no Main-Class",
    "manager, text.jar, cannot read",
    "coordinator, hollow.jar, there is no class x.Gone"
  })
  void aRoleThatCannotRunNamesItsLine(String key, String value, String cause) throws IOException {
    Files.writeString(folder.resolve("Broken.java"), "class {");
    Files.writeString(folder.resolve("text.jar"), "text");
    new ZipOutputStream(Files.newOutputStream(folder.resolve("empty.jar"))).close();
    try (ZipOutputStream out =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("hollow.jar")))) {
      out.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
      out.write("Main-Class: x.Gone\n".getBytes(UTF_8));
    }
    Path header = folder.resolve(Header.FILE);
    Files.writeString(header, "workers = 'x.Made'\n\n%s = '%s'".formatted(key, value));
    assertThatThrownBy(() -> pack("."))
        .hasMessageStartingWith(header + ", line 3: ")
        .hasMessageContaining(cause);
  }

  @Test
  void anOptionThatTheCompilerRefusesNamesItsLine() throws IOException {
    Files.writeString(folder.resolve("Main.java"), "void main() {}");
    Files.writeString(
        folder.resolve(Header.FILE), "workers = 'Main.java'\njvm-options = ['--add-modules=typo']");
    assertThatThrownBy(() -> pack(".")).hasMessageContainingAll("line 1 and line 2: ", "typo");
  }

  private Program pack(String program, String... classPath) throws IOException {
    return Packer.pack(
        Header.of(program, folder),
        List.of(),
        List.of(classPath),
        Map.of("x/Made.class", new byte[0]),
        folder,
        new Depot(depot));
  }
}
