package dev.cohort.contractor.wire;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The threads of this module, none of which keeps a JVM alive. */
public final class Threads {
  private static final Executor POOL =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "cohort-contractor");
            thread.setDaemon(true);
            return thread;
          });

  private Threads() {}

  /** Runs a task in the background. */
  public static void start(Runnable task) {
    POOL.execute(task);
  }

  /** Computes a value in the background. */
  public static <T> CompletableFuture<T> supply(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, POOL);
  }

  /** Sleeps, but not through an interrupt, which it keeps. */
  public static void pause(long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  /** Waits for a future to end in any way, but not for longer than some time. */
  public static void awaitAtMost(Future<?> future, long millis) throws InterruptedException {
    try {
      future.get(millis, TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException ignored) {
      // The caller looks for itself.
    }
  }
}
