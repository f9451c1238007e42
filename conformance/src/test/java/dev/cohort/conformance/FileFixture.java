package dev.cohort.conformance;

import static dev.cohort.mpi.MpiFile.Mode.CREATE;
import static dev.cohort.mpi.MpiFile.Mode.DELETE_ON_CLOSE;
import static dev.cohort.mpi.MpiFile.Mode.READ_WRITE;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.MpiFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives the ranks of a test one folder, and the name of a file in it. */
abstract class FileFixture {
  Path folder = Path.of("");
  Path path = folder;

  @BeforeEach
  final void makeFolder(Comm world) throws IOException {
    String made = world.rank() == 0 ? Files.createTempDirectory("cohort-files").toString() : "";
    folder = Path.of(world.broadcastObject(made, String.class, 0));
    path = folder.resolve("data");
  }

  @AfterEach
  final void deleteFolder(Comm world) throws IOException {
    if (world.rank() == 0) {
      Files.deleteIfExists(path);
      Files.delete(folder);
    }
  }

  /** Opens a file that will be deleted, which spares the test a wait for the disk. */
  final MpiFile scratch(Comm world) {
    return MpiFile.open(world, path, CREATE, READ_WRITE, DELETE_ON_CLOSE);
  }

  /** Returns what the JDK finds in the file while no rank is in a call. */
  final byte[] contents(Comm world) throws IOException {
    world.barrier();
    byte[] bytes = Files.readAllBytes(path);
    world.barrier();
    return bytes;
  }

  final int[] ints(Comm world) throws IOException {
    var view = ByteBuffer.wrap(contents(world)).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    int[] values = new int[view.remaining()];
    view.get(values);
    return values;
  }

  static Buf<int[]> of(int... values) {
    return Buf.of(values);
  }
}
