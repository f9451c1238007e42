import dev.cohort.omp.Omp;
import java.util.function.LongConsumer;

/**
 * The overheads of OpenMP's constructs, by the method of {@code bench/c/ompbench.c}. For each case
 * that it reads on a line, it prints one sample in nanoseconds. {@code bench/openmp} runs it.
 */
final class Overheads {
  private static final double SAMPLE_SECONDS = 0.01;
  private static final int THREADS = Omp.getMaxThreads();

  private static volatile double sink;

  private Overheads() {}

  static void main() {
    for (String name; (name = IO.readln()) != null; ) {
      IO.println(
          switch (name) {
            case "parallel" -> sample(Overheads::parallel, Overheads::delays);
            case "for" -> sample(Overheads::loop, Overheads::delays);
            case "parallel_for" -> sample(Overheads::parallelLoop, Overheads::delays);
            case "barrier" -> sample(Overheads::barrier, Overheads::delays);
            case "single" -> sample(Overheads::single, Overheads::delays);
            case "reduction" -> sample(Overheads::reduction, Overheads::delays);
            case "critical" -> sample(Overheads::critical, Overheads::delays);
            case "atomic" -> sample(Overheads::atomic, Overheads::additions);
            default -> throw new IllegalArgumentException("there is no case " + name);
          });
    }
  }

  private static double sample(LongConsumer run, LongConsumer reference) {
    long reps = 64L * THREADS;
    while (seconds(run, reps) < SAMPLE_SECONDS) {
      reps *= 2;
    }
    return (seconds(run, reps) - seconds(reference, reps)) / reps * 1e9;
  }

  private static double seconds(LongConsumer run, long reps) {
    double start = Omp.getWtime();
    run.accept(reps);
    return Omp.getWtime() - start;
  }

  /** As in C, it is not inlined: {@code bench/openmp} tells the JIT so. */
  private static void delay() {
    double x = 0;
    for (int i = 0; i < 100; i++) {
      x += i;
    }
    if (x < 0) {
      sink = x;
    }
  }

  private static void check(double got, double expected) {
    if (got != expected) {
      throw new IllegalStateException("got " + got + ", expected " + expected);
    }
  }

  private static void delays(long reps) {
    for (long r = 0; r < reps; r++) {
      delay();
    }
  }

  private static void additions(long reps) {
    double total = 0;
    for (long r = 0; r < reps; r++) {
      total += 1;
    }
    check(total, reps);
  }

  private static void parallel(long reps) {
    for (long r = 0; r < reps; r++) {
      // omp parallel
      delay();
    }
  }

  private static void loop(long reps) {
    // omp parallel
    for (long r = 0; r < reps; r++) {
      // omp for schedule(static)
      for (int i = 0; i < THREADS; i++) {
        delay();
      }
    }
  }

  private static void parallelLoop(long reps) {
    for (long r = 0; r < reps; r++) {
      // omp parallel for schedule(static)
      for (int i = 0; i < THREADS; i++) {
        delay();
      }
    }
  }

  private static void barrier(long reps) {
    // omp parallel
    for (long r = 0; r < reps; r++) {
      delay();
      // omp barrier
    }
  }

  private static void single(long reps) {
    // omp parallel
    for (long r = 0; r < reps; r++) {
      // omp single
      delay();
    }
  }

  private static void reduction(long reps) {
    double total = 0;
    for (long r = 0; r < reps; r++) {
      // omp parallel reduction(+:total)
      {
        delay();
        total += 1;
      }
    }
    check(total, (double) reps * THREADS);
  }

  private static void critical(long reps) {
    // omp parallel
    for (long r = 0; r < reps / THREADS; r++) {
      // omp critical
      delay();
    }
  }

  private static void atomic(long reps) {
    double total = 0;
    // omp parallel
    for (long r = 0; r < reps / THREADS; r++) {
      // omp atomic
      total += 1;
    }
    check(total, reps);
  }
}
