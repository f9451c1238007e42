package dev.cohort.launcher.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.launcher.remote.Parcel.Kind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
