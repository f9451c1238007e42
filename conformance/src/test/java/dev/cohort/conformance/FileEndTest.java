package dev.cohort.conformance;

import static dev.cohort.mpi.MpiFile.Mode.CREATE;
import static dev.cohort.mpi.MpiFile.Mode.DELETE_ON_CLOSE;
import static dev.cohort.mpi.MpiFile.Mode.WRITE_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of files that are open when their ranks end. */
@Timeout(30)
@EnabledOnOs(value = OS.LINUX, disabledReason = "it lists the open descriptors")
class FileEndTest {
  private static boolean anyOpenIn(Path folder) {
    for (File descriptor : Objects.requireNonNull(new File("/proc/self/fd").listFiles())) {
      try {
        if (Files.readSymbolicLink(descriptor.toPath()).startsWith(folder)) return true;
      } catch (IOException closedMeanwhile) {
        // It is not open, then.
      }
    }
    return false;
  }

  @Test
  void pendingWritesAreFinishedAndTheFilesClosed(@TempDir Path folder) {
    Mpi.run(
        2,
        world -> {
          byte me = (byte) world.rank();
          MpiFile.open(world, folder.resolve("scratch"), CREATE, WRITE_ONLY, DELETE_ON_CLOSE);
          MpiFile file = MpiFile.open(world, folder.resolve("kept"), CREATE, WRITE_ONLY);
          file.setView(me, Datatype.BYTE, Datatype.BYTE.resized(0, 2));
          file.async().writeAll(Buf.of(new byte[] {me, me}));
          file.async().write(Buf.of(new byte[] {9}));
          assertThat(anyOpenIn(folder)).isTrue();
        });
    assertThat(folder.resolve("kept")).hasBinaryContent(new byte[] {0, 1, 0, 1, 9, 9});
    assertThat(folder.resolve("scratch")).doesNotExist();
    assertThat(anyOpenIn(folder)).isFalse();
  }

  @Test
  void aLostWriteFailsTheJob() {
    Path full = Path.of("/dev/full");
    assertThatThrownBy(
            () ->
                Mpi.run(
                    2,
                    world -> MpiFile.open(world, full, WRITE_ONLY).async().write(Fixtures.one(1))))
        .hasMessageContaining("close: /dev/full");
  }

  @Test
  void aFailingRankEndsTheJobAndLeavesNothingOpen(@TempDir Path folder) throws Exception {
    var thrown = new IllegalStateException("mine");
    Path path = folder.resolve("scratch");
    MpiFile.Work<RuntimeException> failsOnOne =
        file -> {
          if (file.group().rank() == 1) throw thrown;
          file.writeAll(Fixtures.one(1));
        };
    assertThatThrownBy(
            () ->
                Mpi.run(
                    3,
                    world ->
                        MpiFile.open(world, path, CREATE, WRITE_ONLY, DELETE_ON_CLOSE)
                            .use(failsOnOne)))
        .isSameAs(thrown);
    Fixtures.until(() -> !anyOpenIn(folder));
    assertThat(path).doesNotExist();
  }
}
