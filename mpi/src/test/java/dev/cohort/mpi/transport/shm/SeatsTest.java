package dev.cohort.mpi.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.mpi.os.Mapping;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeatsTest {
  private static final int RANKS = 7;
  private static final int CALLS_TO_SETTLE = 300;

  @TempDir Path folder;

  @Test
  void onlyTheLastRankOnEachKnownProcessorIsToldSoEvenAfterRanksMove() throws IOException {
    var random = new Random(1);
    var layout = new Layout(RANKS);
    int[] processors = new int[RANKS];
    try (var memory = new Mapping(folder.resolve("memory"), layout.fileBytes())) {
      List<Integer> order = new ArrayList<>(IntStream.range(0, RANKS).boxed().toList());
      List<Seats> seats =
          order.stream().map(rank -> new Seats(memory, layout, () -> processors[rank])).toList();
      for (int call = 0, placement = 0; placement < 20; placement++) {
        order.forEach(rank -> processors[rank] = random.nextInt(-1, 3));
        for (int since = 0; since < CALLS_TO_SETTLE + 10; since++, call++) {
          Collections.shuffle(order, random);
          Map<Integer, Integer> lastOn = new HashMap<>();
          List<Integer> told = new ArrayList<>();
          for (int rank : order) {
            lastOn.put(processors[rank], rank);
            if (seats.get(rank).arrive(call) == 0) {
              told.add(rank);
            }
          }
          lastOn.remove(-1);
          if (since >= CALLS_TO_SETTLE) {
            assertThat(told).containsExactlyInAnyOrderElementsOf(lastOn.values());
          }
        }
      }
    }
  }
}
