package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.mpi.Datatype.INT;
import static dev.cohort.mpi.MpiFile.Mode.CREATE;
import static dev.cohort.mpi.MpiFile.Mode.EXCLUSIVE;
import static dev.cohort.mpi.MpiFile.Mode.READ_ONLY;
import static dev.cohort.mpi.MpiFile.Mode.READ_WRITE;
import static dev.cohort.mpi.MpiFile.Mode.SEQUENTIAL;
import static dev.cohort.mpi.MpiFile.Mode.WRITE_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Comparison;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.ErrorHandler;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.MpiFile;
import dev.cohort.mpi.Request;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Opening, sizing and closing a file, and its errors. */
class FileLifeTest extends FileFixture {
  @MpiTest(ranks = 3)
  void aFileIsCreatedOnceKeptAndDeleted(Comm world) throws IOException {
    MpiFile.open(world, path, CREATE, EXCLUSIVE, WRITE_ONLY)
        .use(
            file -> {
              assertThat(file.modes()).containsExactly(WRITE_ONLY, CREATE, EXCLUSIVE);
              assertThat(file.path()).isEqualTo(path);
              assertThat(file.group().compare(world.group())).isEqualTo(Comparison.IDENTICAL);
              file.at(4L * world.rank()).async().write(of(world.rank()));
            });
    assertThat(ints(world)).containsExactly(0, 1, 2);
    assertRefused(
        ErrorClass.FILE_EXISTS, () -> MpiFile.open(world, path, CREATE, EXCLUSIVE, WRITE_ONLY));
    MpiFile again = scratch(world);
    assertThat(again.size()).isEqualTo(12);
    again.close();
    again.close();
    assertThat(path).doesNotExist();
    assertRefused(ErrorClass.FILE, () -> again.read(of(1)), "read: " + path, "closed");
    assertRefused(ErrorClass.FILE, again::sync, "sync: " + path);
    assertRefused(ErrorClass.NO_SUCH_FILE, () -> MpiFile.delete(path), "delete: " + path);
    assertRefused(ErrorClass.BAD_FILE, () -> MpiFile.delete(folder), "folder");
    Path own = Files.createFile(folder.resolve("own" + world.rank()));
    MpiFile.delete(own);
    assertThat(own).doesNotExist();
    world.barrier();
  }

  @MpiTest(ranks = 2)
  void sizesChangeAndKeepTheData(Comm world) throws IOException {
    MpiFile file = scratch(world);
    file.at(4L * world.rank()).async().write(of(7 + world.rank()));
    file.setSize(16);
    assertThat(ints(world)).containsExactly(7, 8, 0, 0);
    file.setSize(4);
    file.at(600_000).writeAll(of(9));
    file.preallocate(8);
    assertThat(file.size()).isEqualTo(600_004);
    file.preallocate(1_000_000);
    int[] expected = new int[250_000];
    expected[0] = 7;
    expected[150_000] = 9;
    assertThat(ints(world)).isEqualTo(expected);
    assertRefused(ErrorClass.ARG, () -> file.setSize(world.rank() - 1), "size -1");
    assertRefused(ErrorClass.NOT_SAME, () -> file.setSize(world.rank()), "the size");
    assertThat(file.size()).isEqualTo(1_000_000);
    file.close();
  }

  @MpiTest(ranks = 2)
  void ranksMaySpellOneFileDifferentlyButNotNameTwo(Comm world) throws IOException {
    Path own = folder.resolve("part" + world.rank());
    assertRefused(
        ErrorClass.NOT_SAME, () -> MpiFile.open(world, own, CREATE, WRITE_ONLY), "which file");
    Files.createFile(own);
    assertRefused(ErrorClass.NOT_SAME, () -> MpiFile.open(world, own, WRITE_ONLY), own.toString());
    Path link = Files.createSymbolicLink(folder.resolve("link" + world.rank()), folder);
    MpiFile.open(world, link.resolve("data"), CREATE, WRITE_ONLY).close();
    MpiFile.open(world, link.resolve("data"), READ_ONLY).close();
    assertThat(path).exists();
    Files.delete(own);
    Files.delete(link);
    world.barrier();
  }

  @MpiTest(ranks = 3)
  void aFailureToOpenNamesTheFileOnEveryRank(Comm world) {
    Path lost = folder.resolve("missing").resolve("data");
    assertRefused(
        ErrorClass.NO_SUCH_FILE,
        () -> MpiFile.open(world, lost, CREATE, WRITE_ONLY),
        "open: " + lost);
    Path lostOnOne = world.rank() == 2 ? lost : path;
    assertRefused(
        ErrorClass.NO_SUCH_FILE,
        () -> MpiFile.open(world, lostOnOne, CREATE, WRITE_ONLY),
        world.rank() == 2 ? lost.toString() : "on rank 2");
    assertRefused(ErrorClass.BAD_FILE, () -> MpiFile.open(world, folder, READ_ONLY), "a folder");
    assertRefused(ErrorClass.AMODE, () -> MpiFile.open(world, path, CREATE), "exactly one");
    assertRefused(ErrorClass.AMODE, () -> MpiFile.open(world, path, READ_ONLY, CREATE));
    assertRefused(ErrorClass.AMODE, () -> MpiFile.open(world, path, READ_WRITE, SEQUENTIAL));
    var differs = world.rank() == 1 ? READ_ONLY : READ_WRITE;
    assertRefused(ErrorClass.NOT_SAME, () -> MpiFile.open(world, path, differs), "the modes");
  }

  @MpiTest(ranks = 2)
  void aMistakeOnOneRankFailsACollectiveCallOnAll(Comm world) throws IOException {
    MpiFile file = scratch(world);
    int me = world.rank();
    assertRefused(ErrorClass.ARG, () -> file.at(-me).writeAll(of(1)), "writeAll: " + path, "-1");
    Request started = file.at(-me).async().readAll(of(1));
    assertRefused(ErrorClass.ARG, started::await, "readAll: " + path);
    assertRefused(
        ErrorClass.NOT_SAME,
        me == 0 ? file::sync : () -> file.readAll(of()),
        "called sync",
        "called readAll");
    assertRefused(ErrorClass.REQUEST, file::end, "no call has begun");
    file.setView(4L * me, INT, INT.resized(0, 8));
    file.begin().writeAll(of(me, 2 + me));
    assertRefused(ErrorClass.REQUEST, () -> file.begin().writeAll(of(9)), "has not ended");
    file.end();
    assertThat(ints(world)).containsExactly(0, 1, 2, 3);

    // Rank 1's buffer is gone by the time that rank 0 joins in.
    Arena arena = Arena.ofShared();
    Buf<int[]> doomed = Buf.of(arena.allocate(64), INT);
    if (me == 0) world.barrier();
    Request pending = file.async().writeAll(doomed);
    if (me == 1) {
      arena.close();
      world.barrier();
    }
    assertRefused(ErrorClass.BUFFER, pending::await, "arena");
    if (me == 0) arena.close();
    file.close();
  }

  @MpiTest(ranks = 1)
  void theModesAreEnforced(Comm world) {
    MpiFile.open(world, path, CREATE, WRITE_ONLY)
        .use(file -> assertRefused(ErrorClass.ACCESS, () -> file.read(of(1)), "only for writing"));
    MpiFile.open(world, path, READ_ONLY)
        .use(
            file -> {
              assertRefused(ErrorClass.READ_ONLY, () -> file.async().write(of(1)));
              assertRefused(ErrorClass.READ_ONLY, () -> file.setSize(1));
            });
  }

  @MpiTest(ranks = 3)
  @EnabledOnOs(OS.LINUX)
  void anAggregatorsFullDiskFailsAllRanksAndIsNeverLost(Comm world) {
    MpiFile file = MpiFile.open(world, Path.of("/dev/full"), Map.of("cb_nodes", "1"), WRITE_ONLY);
    file.setView(4L * world.rank(), INT, INT.resized(0, 12));
    assertRefused(ErrorClass.NO_SPACE, () -> file.writeAll(of(1, 2, 3)), "writeAll: /dev/full");
    assertRefused(ErrorClass.NO_SPACE, file.async().write(of(1))::await, "write: /dev/full");
    if (world.rank() == 1) file.async().write(of(1));
    assertRefused(ErrorClass.NO_SPACE, file::close, "close: /dev/full", "nothing has waited");
  }

  @MpiTest(ranks = 2)
  void hintsAreCheckedAndReported(Comm world) {
    MpiFile file = scratch(world);
    file.setInfo(Map.of("cb_nodes", "99", "colour", "blue"));
    assertThat(file.info())
        .containsEntry("cb_nodes", "2")
        .containsEntry("colour", "blue")
        .containsEntry("collective_buffering", "automatic");
    assertRefused(
        ErrorClass.INFO_VALUE, () -> file.setInfo(Map.of("cb_buffer_size", "0")), "cb_buffer_size");
    var differs = Map.of("cb_nodes", Integer.toString(world.rank() + 1));
    assertRefused(ErrorClass.NOT_SAME, () -> file.setInfo(differs));
    assertThat(file.info()).containsEntry("cb_nodes", "2");
    file.close();
  }

  @MpiTest(ranks = 2)
  void aFilesHandlerSeesEachErrorOnce(Comm world) {
    List<MpiException> seen = new ArrayList<>();
    ErrorHandler keeper =
        (comm, error) -> {
          assertThat(comm).isSameAs(world);
          seen.add(error);
        };
    world.setErrorHandler(keeper);
    assertRefused(ErrorClass.NO_SUCH_FILE, () -> MpiFile.open(world, path, READ_ONLY));
    MpiFile file = scratch(world);
    world.setErrorHandler(ErrorHandler.THROW);
    assertThat(file.errorHandler()).isSameAs(keeper);
    assertRefused(ErrorClass.ARG, () -> file.at(-1).read(of(1)));
    assertRefused(ErrorClass.ARG, () -> file.at(-1).async().readAll(of(1)).await());
    assertRefused(ErrorClass.ARG, () -> file.setSize(-1));
    var own = new MpiException(ErrorClass.IO, "mine");
    assertThat(file.raise(own)).isSameAs(own);
    file.setErrorHandler(ErrorHandler.THROW);
    assertRefused(ErrorClass.ARG, () -> file.byteOffset(-1));
    assertThat(seen)
        .map(error -> String.valueOf(error.getMessage()).split(":", -1)[0])
        .containsExactly("open", "read", "readAll", "setSize", "mine");
    file.close();
  }

  @MpiTest(ranks = 2)
  void anInterceptorSeesEachCallOnce(Comm world) {
    List<String> seen = new CopyOnWriteArrayList<>();
    world.intercept(
        (call, proceed) -> {
          seen.add(call.name() + " " + call.mode() + " " + call.bytes());
          proceed.run();
        });
    MpiFile file = scratch(world);
    file.setView(4L * world.rank(), INT, INT.resized(0, 8));
    file.writeAll(of(1, 2));
    file.setAtomic(true);
    file.shared().async().read(of(1)).await();
    file.begin().readAll(of(1, 2, 3));
    file.end();
    file.close();
    world.intercept(null);
    assertThat(seen)
        .containsExactly(
            "open BLOCKING 0",
            "setView BLOCKING 0",
            "writeAll BLOCKING 8",
            "setAtomic BLOCKING 0",
            "read NONBLOCKING 4",
            "await ON_REQUESTS 0",
            "readAll NONBLOCKING 12",
            "end ON_REQUESTS 0",
            "close BLOCKING 0");
  }

  @MpiTest(ranks = 2)
  void workThatThrowsWaitsForNoOtherRankAndTheFileStillCloses(Comm world) {
    MpiFile file = scratch(world);
    if (world.rank() == 1) {
      var thrown = new IOException("mine");
      MpiFile.Work<IOException> failing =
          _ -> {
            throw thrown;
          };
      assertThatThrownBy(() -> file.use(failing)).isSameAs(thrown);
    }
    world.barrier();
    file.close();
    if (world.rank() == 0) assertThat(path).doesNotExist();
  }
}
