package dev.cohort.mpi.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskTest {
  @Test
  void writesThatAreSplitAtPagesForNfsLandWhole(@TempDir Path folder) throws IOException {
    int page = Disk.PAGE;
    int[] edges = {0, 1, page - 1, page, 3 * page, 3 * page + 5};
    Path path = folder.resolve("data");
    Disk disk = new Disk(path, Set.of(CREATE, WRITE), true);
    byte[] expected = new byte[4 * page];
    disk.resize(expected.length);
    var random = new Random(1);
    for (int start : edges) {
      for (int end : Arrays.stream(edges).filter(edge -> edge > start).toArray()) {
        byte[] data = new byte[end - start];
        random.nextBytes(data);
        System.arraycopy(data, 0, expected, start, data.length);
        disk.write(ByteBuffer.wrap(data), start);
        assertThat(Arrays.mismatch(Files.readAllBytes(path), expected)).isEqualTo(-1);
      }
    }
    disk.publish();
    assertThat(disk.size()).isEqualTo(expected.length);
    disk.close();
  }
}
