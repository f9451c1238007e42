package dev.cohort.contractor.program;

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
    Path solver = Files.createDirectory(folder.resolve("solver"));
    assertThatThrownBy(() -> pack("solver")).hasMessageEndingWith("solver has no contractor.toml");
    Files.writeString(solver.resolve(Header.FILE), "workers = 'x.Made'\nmanager = 'Typo'");
    assertThatThrownBy(() -> pack("solver")).hasMessageContaining("no class Typo");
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
