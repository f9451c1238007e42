package dev.cohort.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.Callable;

/** The soak's time limits. */
final class Patience {
  /** For a job, and then again for its remains to go. A cut link takes 30 s to notice. */
  static final Duration LIMIT = Duration.ofSeconds(Long.getLong("soak.seconds", 60));

  private Patience() {}

  /** Returns whether a condition came true in time. */
  static boolean await(Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    for (int pause = 1; !condition.call(); pause = Math.min(pause + 1, 20)) {
      if (System.nanoTime() - start > LIMIT.toNanos()) {
        return false;
      }
      Thread.sleep(pause);
    }
    return true;
  }

  static void awaitNone(String what, Callable<Collection<?>> remains) throws Exception {
    if (!await(() -> remains.call().isEmpty())) {
      assertThat(remains.call()).as(what + " left behind").isEmpty();
    }
  }
}
