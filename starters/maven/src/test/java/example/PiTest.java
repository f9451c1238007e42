package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Comm;

class PiTest {
  @MpiTest(ranks = {1, 3})
  void everyRankGetsPi(Comm world) {
    assertEquals(Math.PI, Pi.estimate(world, 1000), 1e-6);
  }

  @MpiTest(ranks = 2, mode = MpiTest.Mode.PROCESSES)
  void aRankMayHaveNoStrip(Comm world) {
    assertEquals(3.2, Pi.estimate(world, 1), 1e-12);
  }
}
