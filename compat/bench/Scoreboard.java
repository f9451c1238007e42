import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Times rows in some APIs by turns, and prints each batch as {@code row,api,µs,probe,probe}. The
 * probes are a cache line's crossing before and after. It needs nothing of Cohort's, so that the
 * originals can run it. The arguments are an empty file for the probe, and the rows.
 */
final class Scoreboard {
  static final boolean ORIGINAL = Boolean.getBoolean("original");

  private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();
  private static final int PROBE_TRIPS = 1000;
  private static final int BATCHES = 15;
  private static final double BATCH_SECONDS = 0.008;
  private static final double LONGEST_WARM_UP_SECONDS = 4;

  /** A compilation is counted only when it ends, and the longest last this long. */
  private static final double QUIET_SECONDS = 0.4;

  private final List<String> names;
  private final Api[] apis;
  private final int rank;
  private MemorySegment baton;
  private long turn;

  Scoreboard(Map<String, Api> contenders) throws Exception {
    names = List.copyOf(contenders.keySet());
    apis = names.stream().map(contenders::get).toArray(Api[]::new);
    rank = apis[0].rank();
    turn = rank;
  }

  static void time(Api api, String[] args) throws Exception {
    if (ORIGINAL) {
      new Scoreboard(Map.of("original", api)).run(args);
    } else {
      OwnApi.compareWith(api, args);
    }
  }

  void run(String[] args) throws Exception {
    try (var file = FileChannel.open(Path.of(args[0]), READ, WRITE)) {
      baton = file.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES, Arena.global());
    }
    for (int i = 0; i < 200; i++) {
      probe(); // One that is not yet compiled would read as far.
    }
    for (String row : List.of(args).subList(1, args.length)) {
      measure(row);
    }
  }

  private void measure(String row) throws Exception {
    Rows.Iteration[] rows = Rows.of(row, apis);
    long iterations = warmUp(rows);
    var lines = new StringBuilder();
    for (int round = 0; round < BATCHES; round++) {
      for (int i = 0; i < rows.length; i++) {
        double before = probe();
        double each = batch(rows[i], iterations) / iterations * 1e6;
        lines.append(row + "," + names.get(i) + "," + each + "," + before + "," + probe() + "\n");
      }
    }
    if (rank == 0) {
      System.out.print(lines);
    }
  }

  /** Runs until no rank's JIT has compiled for a while, and returns a batch's iterations. */
  private long warmUp(Rows.Iteration[] rows) throws Exception {
    long iterations = 2;
    double quiet = 0;
    for (double spent = 0; spent < LONGEST_WARM_UP_SECONDS && quiet < QUIET_SECONDS; ) {
      long before = compilerMillis();
      double round = 0;
      for (Rows.Iteration row : rows) {
        round += batch(row, iterations);
      }
      double seconds = round / rows.length;
      spent += round;
      quiet = sum(compilerMillis() - before) <= 1 ? quiet + round : 0;
      // Even, so that both ranks are root equally often.
      iterations = 2 + 2 * (long) (iterations / 2 * Math.min(8, BATCH_SECONDS / seconds));
    }
    return iterations;
  }

  /** Returns the mean of the ranks' seconds. */
  private double batch(Rows.Iteration row, long iterations) throws Exception {
    apis[0].barrier();
    long start = System.nanoTime();
    for (long step = 0; step < iterations; step++) {
      row.run(step);
    }
    return sum((System.nanoTime() - start) * 1e-9) / 2;
  }

  /** Returns the microseconds in which a cache line crosses. */
  private double probe() {
    pass(); // Waits for the other rank.
    long start = System.nanoTime();
    for (int i = 0; i < PROBE_TRIPS; i++) {
      pass();
    }
    return (System.nanoTime() - start) / 2e3 / PROBE_TRIPS;
  }

  private void pass() {
    while ((long) WORD.getAcquire(baton, 0L) != turn) {}
    WORD.setRelease(baton, 0L, turn + 1);
    turn += 2;
  }

  private double sum(double mine) throws Exception {
    double[] total = new double[1];
    apis[0].allReduce(new double[] {mine}, total);
    return total[0];
  }

  private static long compilerMillis() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }
}
