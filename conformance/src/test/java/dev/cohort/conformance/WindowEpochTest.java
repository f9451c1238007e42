package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertSame;
import static dev.cohort.conformance.Fixtures.left;
import static dev.cohort.conformance.Fixtures.pattern;
import static dev.cohort.conformance.Fixtures.right;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.junit.MpiTest.Mode;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Request;
import dev.cohort.mpi.Window;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/** The three ways to synchronise on a window. */
class WindowEpochTest {
  @MpiTest(ranks = {1, 2, 5})
  void postStartCompleteAndWaitPassValuesRoundARing(Comm world) {
    Exposed.eachKind(
        world,
        5000,
        exposed -> {
          Window window = exposed.window;
          for (int round = 0; round < 4; round++) {
            window.post(world.group().include(left(world)));
            window.start(world.group().include(right(world)));
            long[] mine = pattern(10L * round + world.rank(), 5000);
            window.put(Buf.of(mine), right(world), exposed.at(right(world), 0));
            window.complete();
            if (round % 2 == 0) {
              window.await();
            } else {
              while (!window.test()) {
                Thread.yield();
              }
            }
            assertSame(exposed.contents(), pattern(10L * round + left(world), 5000));
          }
        });
  }

  @MpiTest(ranks = 2)
  void anExposureLastsUntilItsOriginCompletes(Comm world) {
    Window window = Window.create(world, Buf.of(new long[1]));
    if (world.rank() == 0) {
      window.post(world.group().include(1));
      assertThat(window.test()).isFalse();
      world.barrier();
      window.await();
    } else {
      window.start(world.group().include(0));
      world.barrier();
      window.complete();
    }
    window.free();
  }

  /** Writers change two words one after the other, which no reader may see differ. */
  @MpiTest(
      ranks = 5,
      mode = {Mode.THREADS, Mode.PROCESSES})
  void anExclusiveLockShutsOutWritersAndReaders(Comm world) {
    Exposed.eachKind(
        world,
        2,
        exposed -> {
          Window window = exposed.window;
          long[] pair = new long[2];
          for (int round = 0; round < 40; round++) {
            boolean writes = round % 2 == 0;
            try (var _ =
                writes
                    ? window.lock(0)
                    : round % 4 == 1 ? window.lockShared(0) : window.lockAll()) {
              window.get(Buf.of(pair), 0, exposed.at(0, 0));
              window.flush(0);
              assertThat(pair[0]).isEqualTo(pair[1]);
              for (int word = 0; writes && word < 2; word++) {
                window.put(Buf.of(new long[] {pair[0] + 1}), 0, exposed.at(0, word));
                window.flushAll();
                // Long enough for others to stop spinning, and to queue.
                LockSupport.parkNanos(round == 0 ? 2_000_000 : 0);
              }
            }
          }
          world.barrier();
          assertThat(exposed.contents()).containsOnly(world.rank() == 0 ? 20L * world.size() : 0);
        });
  }

  @MpiTest(ranks = 3)
  void sharedLocksAreHeldTogether(Comm world) {
    Exposed.eachKind(
        world,
        1,
        exposed -> {
          try (var _ = exposed.window.lockShared(0)) {
            exposed.window.fetchAndOp(1L, Op.SUM, 0, exposed.at(0, 0));
            world.barrier();
            assertThat(exposed.window.fetchAndOp(0L, Op.NO_OP, 0, exposed.at(0, 0))).isEqualTo(3);
          }
        });
  }

  @MpiTest(
      ranks = 3,
      mode = {Mode.THREADS, Mode.PROCESSES})
  void accessesCompleteWhileTheTargetCallsNothing(Comm world) {
    int count = 300_000;
    Exposed.eachKind(
        world,
        count + 1,
        exposed -> {
          Window window = exposed.window;
          if (world.rank() == 0) {
            while (exposed.memory.getAtIndex(JAVA_LONG, count) < 2) {
              LockSupport.parkNanos(100_000);
              VarHandle.fullFence();
            }
            return;
          }
          LockSupport.parkNanos(10_000_000);
          long[] back = new long[count];
          try (var _ = window.lock(0)) {
            window.put(Buf.of(pattern(world.rank(), count)), 0, exposed.at(0, 0));
            window.flush(0);
            Request get = window.async().get(Buf.of(back), 0, exposed.at(0, 0));
            while (!get.test()) {
              Thread.yield();
            }
            window.async().get(Buf.of(back), 0, exposed.at(0, 0)).future().join();
          }
          assertSame(back, pattern(world.rank(), count));
          try (var _ = window.lockShared(0)) {
            window.fetchAndOp(1L, Op.SUM, 0, exposed.at(0, count));
          }
        });
  }

  @MpiTest(ranks = 2)
  void anInterruptWithdrawsNothing(Comm world) {
    Thread.currentThread().interrupt();
    Exposed.eachKind(
        world,
        1,
        exposed -> {
          Window window = exposed.window;
          window.post(world.group().include(left(world)));
          window.start(world.group().include(right(world)));
          window.fetchAndOp(7L, Op.SUM, right(world), exposed.at(right(world), 0));
          window.complete();
          window.await();
          assertThat(exposed.contents()).containsExactly(7);
        });
    assertThat(Thread.interrupted()).isTrue();
  }
}
