package dev.cohort.bench;

import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/**
 * Times an iteration as the median of several batches. A batch lasts as long as its slowest rank.
 */
final class Timer {
  private static final int BATCHES = 7;
  private static final double BATCH_SECONDS = 0.02;
  private static final double WARM_UP_SECONDS = 0.05;

  /** For each rank, since their compilers may have to share the cores. */
  private static final int MOST_WARM_UPS = 15;

  /** A compilation is counted only when it ends, and the longest last for this many warm-ups. */
  private static final int LONGEST_COMPILATION = 7;

  private final Comm world;
  private final Payload payload;

  Timer(Comm world, Payload payload) {
    this.world = world;
    this.payload = payload;
  }

  /** Repeats the C benchmark's warm-up until no rank's JIT has compiled for a few of them. */
  double secondsEach(Runnable iteration) {
    double each = 0;
    int left = world.size();
    for (int round = 0; round < MOST_WARM_UPS * world.size() && left > 0; round++) {
      long before = compilerMillis();
      each = warmUp(iteration);
      boolean compiled = world.allReduce(compilerMillis() - before, Op.MAX) > 1;
      left = compiled ? Math.max(LONGEST_COMPILATION, world.size()) : left - 1;
    }
    long iterations = 1 + (long) (BATCH_SECONDS / each);
    // Two ranks are root equally often.
    return median(iteration, iterations > 1 ? iterations + iterations % 2 : 1);
  }

  double median(Runnable iteration, long iterations) {
    double[] samples = new double[BATCHES];
    Arrays.setAll(samples, _ -> batch(iteration, iterations) / (double) iterations);
    Arrays.sort(samples);
    return samples[BATCHES / 2];
  }

  private double warmUp(Runnable iteration) {
    double each = Double.POSITIVE_INFINITY;
    double spent = 0;
    for (long n = 1; spent < WARM_UP_SECONDS; n *= 2) {
      double seconds = batch(iteration, n);
      spent += seconds;
      each = Math.min(each, seconds / (double) n);
    }
    return each;
  }

  private double batch(Runnable iteration, long iterations) {
    world.barrier();
    double start = Mpi.time();
    for (long i = 0; i < iterations; i++, payload.step++) {
      iteration.run();
    }
    return world.allReduce(Mpi.time() - start, Op.MAX);
  }

  private static long compilerMillis() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }
}
