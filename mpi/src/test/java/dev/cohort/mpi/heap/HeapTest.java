package dev.cohort.mpi.heap;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class HeapTest {
  @Test
  @EnabledOnOs(OS.LINUX)
  void interruptsLeaveNoMappingBehind(@TempDir Path folder) throws Exception {
    try (var heap = new Heap(folder, 0)) {
      Runnable work =
          () -> {
            for (int i = 0; i < 300; i++) {
              heap.free(heap.allocate(Heap.LONGEST_UNSHARED + 1, new BitSet()).segment);
            }
          };
      var task = new FutureTask<>(work, true);
      Thread worker = Thread.ofPlatform().daemon().start(task);
      while (worker.isAlive()) {
        worker.interrupt();
        LockSupport.parkNanos(20_000);
      }
      assertThat(task.get()).isTrue();
    }
    assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(folder.toString());
  }
}
