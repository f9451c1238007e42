package dev.cohort.launcher.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.launcher.remote.Parcel.Kind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StagingTest {
  @TempDir Path source;
  @TempDir Path home;

  private Path write(String name, int bytes) throws IOException {
    Files.createDirectories(source.resolve(name).getParent());
    return Files.write(source.resolve(name), new byte[bytes]);
  }

  private static void send(Parcel parcel, Cache cache) throws IOException {
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    parcel.writeTo(wire);
    cache.add(parcel.label(), new ByteArrayInputStream(wire.toByteArray()));
  }

  @Test
  void aWorkingFolderGivesItsClassesAndSmallFilesButNothingHidden() throws IOException {
    List<Path> wanted = List.of(write("note.txt", 9), write("app/Big.class", 2 << 20));
    write("results.bin", 2 << 20);
    write(".ssh/id", 9);
    assertThat(Listing.pick(source)).isEqualTo(wanted);
    assertThat(Listing.all(source)).hasSize(4);
  }

  private static void chmod(Path file, String mode) throws IOException {
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Main.class", "Main.java"})
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it sets POSIX permissions")
  void privateFilesStayUnlessTheCodeIsPrivateToo(String name) throws IOException {
    Path code = write(name, 5);
    Path token = write("token.txt", 5);
    Path key = write("keys/key", 5);
    chmod(code, "rw-r--r--");
    chmod(token, "rw-------");
    chmod(key, "rw-r--r--");
    chmod(source.resolve("keys"), "rwx------");
    assertThat(Listing.pick(source)).containsExactly(code);
    chmod(code, "rw-------");
    assertThat(Listing.pick(source)).containsExactly(code, token, key);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a/T.class", "empty", "cut"})
  void aDamagedEntryIsSentAgain(String damaged) throws IOException {
    write("a/T.class", 5);
    write("empty", 0);
    write("cut", 7);
    Parcel parcel = new Parcel(source, Kind.FOLDER);
    Cache cache = new Cache(home, List.of());
    send(parcel, cache);
    Path file = home.resolve(parcel.label().digest()).resolve(damaged);
    Files.delete(file);
    if (damaged.equals("cut")) {
      Files.createFile(file);
    }
    assertThat(cache.lacks(parcel.label())).isTrue();
    send(parcel, cache);
    assertThat(file).hasSameBinaryContentAs(source.resolve(damaged));
    assertThat(cache.lacks(parcel.label())).isFalse();
  }

  @Test
  void twoHostsMayAddTheSameParcel() throws IOException {
    write("a/b.txt", 70_000);
    Parcel parcel = new Parcel(source, Kind.FOLDER);
    List<Cache> hosts = List.of(new Cache(home, List.of()), new Cache(home, List.of()));
    for (Cache host : hosts) {
      assertThat(host.lacks(parcel.label())).isTrue();
    }
    for (Cache host : hosts) {
      send(parcel, host);
      assertThat(Path.of(host.entriesFor(parcel.label()).getFirst(), "a/b.txt")).hasSize(70_000);
    }
    assertThat(home.toFile().list()).containsExactly(parcel.label().digest());
  }

  @Test
  void aFileThatChangesMeanwhileIsNotCached() throws IOException {
    Path jar = write("app.jar", 5);
    Parcel parcel = new Parcel(jar, Kind.FILE);
    Files.writeString(jar, "other");
    assertThatThrownBy(() -> send(parcel, new Cache(home, List.of())))
        .hasMessageContaining("app.jar changed");
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aWorkingFolderIsUsedInPlaceOnlyWhileItIsTheSame() throws IOException {
    write("Main.class", 5);
    Parcel parcel = new Parcel(source, Kind.PICK);
    assertThat(new Cache(home, List.of()).lacks(parcel.label())).isFalse();
    Files.writeString(source.resolve("Main.class"), "stale");
    assertThat(new Cache(home, List.of()).lacks(parcel.label())).isTrue();
  }

  @Test
  void onlyWhatIsOldAndUnusedIsRemoved() throws IOException {
    for (String name : List.of("old", "used", "new")) {
      Path entry = Files.createDirectories(home.resolve(name + "/inner")).getParent();
      assertThat(name.equals("new") || entry.toFile().setLastModified(1000)).isTrue();
    }
    new Cache(home, List.of(home.resolve("used"))).tidy();
    assertThat(home.toFile().list()).containsExactlyInAnyOrder("used", "new");
  }
}
