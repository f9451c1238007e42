package dev.cohort.soak.program;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.cohort.mpi.Comm;
import dev.cohort.mpi.SharedHeap;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A series of steps, some of which run further series on new communicators and threads. */
public final class RandomProgram {
  /** Begins the message of every result that differs from the model's. */
  public static final String WRONG = "wrong answer";

  public static final int STEPS = 8;

  private static final int NESTED_STEPS = 2;
  private static final int DEEPEST = 2;

  private RandomProgram() {}

  /** Runs a rank's part of a seed's program, and tells the number of each step as it begins. */
  public static void run(Comm world, long seed, IntConsumer beginning) {
    run(world, seed, 0, beginning);
  }

  private static void run(Comm comm, long seed, int depth, IntConsumer beginning) {
    Dice dice = new Dice(seed);
    for (int number = 0; number < (depth == 0 ? STEPS : NESTED_STEPS); number++) {
      beginning.accept(number);
      Step step = new Step(comm, number, dice.seed());
      if (step.own.oneIn(4 * step.size)) {
        // Long enough for the others to stop polling and sleep.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(step.own.size(20)));
      }
      switch (dice.below(depth < DEEPEST ? 14 : 12)) {
        case 0, 1, 2, 3 -> new Messages(step).run();
        case 4, 5, 6, 7, 8 -> Collectives.run(step);
        case 9, 10 -> new Windows(step).run();
        case 11 -> shareBlock(step);
        case 12 -> split(step, depth);
        default -> fork(step);
      }
      step.end();
    }
  }

  /** Each host's ranks write to a block of the shared heap, and read what the others wrote. */
  private static void shareBlock(Step step) {
    try (Comm host = step.comm.splitShared(0)) {
      SharedHeap heap = host.heap();
      MemorySegment own =
          host.rank() == 0 ? heap.allocateForHost((long) Long.BYTES * host.size()) : null;
      long handle = host.broadcast(own == null ? 0 : heap.handle(own), 0);
      MemorySegment block = own == null ? heap.attach(handle) : own;
      block.setAtIndex(JAVA_LONG, host.rank(), step.value(host.rank(), 0));
      host.barrierGroup(IntStream.range(0, host.size()).toArray()).await();
      for (int rank = 0; rank < host.size(); rank++) {
        step.expect("a shared word", block.getAtIndex(JAVA_LONG, rank), step.value(rank, 0));
      }
      heap.free(block);
    }
  }

  private static void split(Step step, int depth) {
    int color = step.own.below(1 + step.shared.below(3));
    Comm part = step.comm.split(color, step.own.below(step.size));
    run(part, step.shared.seed() + color, depth + 1, _ -> {});
    part.close();
  }

  /** Runs a series on each of a few threads. The first to fail fails the caller. */
  private static void fork(Step step) {
    var outcome = new CompletableFuture<Void>();
    List<CompletableFuture<Void>> threads = new ArrayList<>();
    for (int left = 2 + step.shared.below(2); left > 0; left--) {
      Comm copy = step.comm.duplicate();
      long seed = step.shared.seed();
      Thread.Builder kind = step.own.oneIn(2) ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
      Runnable series =
          () -> {
            try {
              run(copy, seed, DEEPEST, _ -> {});
              copy.close();
            } catch (RuntimeException | Error e) {
              outcome.completeExceptionally(e);
            }
          };
      threads.add(CompletableFuture.runAsync(series, kind::start));
    }
    var _ =
        CompletableFuture.allOf(threads.toArray(CompletableFuture<?>[]::new))
            .whenComplete((_, _) -> outcome.complete(null));
    outcome.join();
  }
}
