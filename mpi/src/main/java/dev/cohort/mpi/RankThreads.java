package dev.cohort.mpi;

import dev.cohort.mpi.control.Control;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A job whose ranks are threads. */
final class RankThreads {
  /** How long a failed job waits for ranks that neither call MPI nor heed an interrupt. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private static final InheritableThreadLocal<Rank> CURRENT = new InheritableThreadLocal<>();

  private record Failure(int rank, Throwable cause) {}

  private final List<Control> controls;
  private final AtomicInteger running;
  private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();
  private final CountDownLatch decided = new CountDownLatch(1);

  RankThreads(List<Control> controls) {
    this.controls = controls;
    running = new AtomicInteger(controls.size());
  }

  /** Returns the rank that this thread is, or was started by, if that is a thread itself. */
  static @Nullable Rank current() {
    return CURRENT.get();
  }

  void run(Program program) {
    List<Thread> threads = new ArrayList<>();
    for (Control control : controls) {
      var builder = Thread.ofPlatform().daemon().name("rank-" + control.rank());
      threads.add(builder.start(() -> host(control, program)));
    }
    try {
      decided.await();
    } catch (InterruptedException e) {
      var cause =
          new MpiException(ErrorClass.INTERRUPTED, "run: interrupted, so the job was ended");
      controls.getFirst().abort(1, cause);
      stop(threads);
      Thread.currentThread().interrupt();
      throw cause;
    }
    Failure first = failure.get();
    if (first != null) {
      stop(threads);
      rethrow(first);
    }
  }

  private void host(Control control, Program program) {
    Rank rank;
    try {
      rank =
          Rank.start(
              control,
              program.getClass(),
              (status, cause) -> {
                failure.compareAndSet(null, new Failure(control.rank(), cause));
                control.abort(status, cause);
                decided.countDown();
              });
    } catch (RuntimeException | Error reported) {
      return;
    }
    CURRENT.set(rank);
    if (rank.run(program)) {
      rank.end();
    } else {
      rank.close();
    }
    if (running.decrementAndGet() == 0) {
      decided.countDown();
    }
  }

  private static void stop(List<Thread> threads) {
    threads.forEach(Thread::interrupt);
    long deadline = System.nanoTime() + GRACE.toNanos();
    try {
      for (Thread thread : threads) {
        thread.join(Duration.ofNanos(deadline - System.nanoTime()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void rethrow(Failure failure) {
    String who = "rank " + failure.rank + " failed";
    switch (failure.cause) {
      case RuntimeException e -> throw noted(e, who);
      case Error e -> throw noted(e, who);
      case Throwable e -> throw new MpiException(ErrorClass.PROC_ABORTED, who + ": " + e, e);
    }
  }

  private static <T extends Throwable> T noted(T cause, String who) {
    var note = new MpiException(ErrorClass.PROC_ABORTED, who);
    note.setStackTrace(new StackTraceElement[0]);
    cause.addSuppressed(note);
    return cause;
  }
}
