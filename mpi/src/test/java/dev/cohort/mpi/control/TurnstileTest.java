package dev.cohort.mpi.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class TurnstileTest {
  private static final int PARTIES = 5;

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void nobodyPassesBeforeAllHaveComeAndAnInterruptStaysSet(@TempDir File folder) throws Exception {
    var arrivals = new AtomicInteger();
    Callable<Boolean> party =
        () -> {
          var turnstile = new Turnstile(new File(folder, "tally"), PARTIES);
          Thread.currentThread().interrupt();
          boolean inStep = true;
          for (int round = 1; round <= 200; round++) {
            arrivals.incrementAndGet();
            turnstile.pass();
            inStep &= arrivals.get() >= round * PARTIES;
          }
          return inStep && Thread.interrupted();
        };
    try (var threads = Executors.newFixedThreadPool(PARTIES)) {
      assertThat(threads.invokeAll(Collections.nCopies(PARTIES, party)))
          .allMatch(Future::resultNow);
    }
  }
}
