package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;

class InitTest {
  @MpiTest(mode = {Mode.THREADS, Mode.PROCESSES})
  void insideAProgramInitGivesItsWorldAndFinishLeavesItRunning(Comm world) {
    assertThat(Mpi.init()).isSameAs(world);
    Mpi.finish();
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(world.size());
  }

  @MpiTest(ranks = 1, mode = Mode.PROCESSES)
  void finishNeedsAnInit() {
    assertRefused(ErrorClass.OTHER, Mpi::finish, "no init");
  }
}
