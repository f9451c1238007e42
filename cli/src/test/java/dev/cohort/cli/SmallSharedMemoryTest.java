package dev.cohort.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Runs jobs on a small file system, mounted in a namespace of their own. */
@EnabledOnOs(OS.LINUX)
class SmallSharedMemoryTest extends CommandFixture {
  static final class AllToAll {
    static void main() {
      Mpi.run(
          world -> {
            for (int block : new int[] {1, 200, 40_000}) {
              int[] data = new int[block * world.size()];
              Arrays.fill(data, world.rank());
              world.allToAll(Buf.of(data));
              for (int i = 0; i < data.length; i++) {
                if (data[i] != i / block) {
                  throw new AssertionError("wrong at " + i);
                }
              }
            }
          });
    }
  }

  /** Fills the heap again and again with blocks that the other rank has mapped, and frees them. */
  static class FillHeap {
    static void main() {
      Mpi.run(
          world -> {
            for (int round = 0; round < 3; round++) {
              List<MemorySegment> blocks = new ArrayList<>();
              try {
                while (world.rank() == 0) {
                  blocks.add(world.heap().allocate(1 << 20).fill((byte) 1));
                }
              } catch (MpiException e) {
                IO.println(blocks.size() / 4 * 4 + " " + e.errorClass());
              }
              for (int i = world.broadcast(blocks.size(), 0); i > 0; i--) {
                if (world.rank() == 0) {
                  world.send(Buf.of(blocks.getLast()), 1, 0);
                  world.heap().free(blocks.removeLast());
                } else {
                  world.receive(Buf.of(new byte[1 << 20]), 0, 0);
                }
              }
            }
          });
    }
  }

  private Run confined(String size, List<String> command) throws IOException {
    String script = "mount -t tmpfs -o size=$0 tmpfs \"$COHORT_TMPDIR\" && exec \"$@\"";
    List<String> words = new ArrayList<>(List.of("unshare", "-Urm", "sh", "-c", script, size));
    words.addAll(command);
    return start(words).reading();
  }

  private Run exchange(String size, int ranks) throws IOException, InterruptedException {
    return run(size, ranks, AllToAll.class);
  }

  private Run run(String size, int ranks, Class<?> program)
      throws IOException, InterruptedException {
    assumeTrue(confined(size, List.of("true")).status() == 0, "this user cannot make namespaces");
    return confined(size, launchCommand(ranks, program));
  }

  @Test
  void thirtyTwoRanksFitDockersDefault() throws Exception {
    Run run = exchange("64m", 32);
    assertThat(run.status()).as(run.err()).isZero();
  }

  @Test
  void aFullHeapIsAnErrorAndFreeingGivesTheRoomBack() throws Exception {
    Run run = run("32m", 2, FillHeap.class);
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out().lines()).hasSize(3).containsOnly("20 NO_MEM");
  }

  @Test
  void longMessagesNeedNoBulkSpace() throws Exception {
    Run run = exchange("544k", 2); // Two lanes, and less than a chunk to spare.
    assertThat(run.status()).as(run.err()).isZero();
  }

  @Test
  void noRoomForALaneIsAnErrorAndNoCrash() throws Exception {
    Run run = exchange("64k", 2);
    assertThat(run.status()).isOne();
    assertThat(run.err()).contains("cannot get shared memory in " + jobs);
  }
}
