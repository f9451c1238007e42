package dev.cohort.mpi.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.os.Mapping;
import dev.cohort.mpi.os.Scheduler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpreadTest {
  private static final int RANKS = 8;
  private static final int PROCESSORS = 3;

  private final Random random = new Random(1);
  private final int[] processors = new int[RANKS];
  private final List<Spread> ranks = new ArrayList<>();
  private int moves;

  @TempDir Path folder;

  @Test
  void aCrowdEvensOutFromAnyPlacementAndThenRests() throws IOException {
    var layout = new Layout(RANKS);
    try (var memory = new Mapping(folder.resolve("memory"), layout.fileBytes())) {
      for (int rank = 0; rank < RANKS; rank++) {
        ranks.add(new Spread(memory, layout, rank, schedulerOf(rank)));
      }
      for (int placement = 0; placement < 50; placement++) {
        int used = 1 + placement % PROCESSORS;
        Arrays.setAll(processors, _ -> random.nextInt(used));
        lookAtRandom();
        for (int processor : processors) {
          assertThat(Arrays.stream(processors).filter(other -> other == processor))
              .hasSizeLessThanOrEqualTo(Math.ceilDiv(RANKS, PROCESSORS));
        }
        moves = 0;
        lookAtRandom();
        assertThat(moves).isZero();
      }
    }
  }

  private void lookAtRandom() {
    random.ints(40 * RANKS, 0, RANKS).forEach(rank -> ranks.get(rank).look());
  }

  /** Like Linux, it picks any other processor, and not the emptiest. */
  private Scheduler schedulerOf(int rank) {
    return new Scheduler() {
      @Override
      public int processor() {
        return processors[rank];
      }

      @Override
      public void leaveIfOverfull(int sharers, int crowd) {
        if (sharers > Math.ceilDiv(crowd, PROCESSORS)) {
          processors[rank] = (processors[rank] + random.nextInt(1, PROCESSORS)) % PROCESSORS;
          moves++;
        }
      }
    };
  }
}
