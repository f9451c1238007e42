import dev.cohort.omp.*;
import java.util.*;

/** Each case's comment ends the line of an access that the report must name. */
class Races {
  static Object recurrence() {
    int[] a = new int[100];
    //omp parallel for
    for (int i = 1; i < 100; i++) {
      int before = a[i - 1]; // recurrence: a
      a[i] = before + 1; // recurrence: a
    }
    return a;
  }

  static Object withinOneThreadsShare() {
    int[] near = new int[100];
    //omp parallel for
    for (int i = 0; i < 100; i++) {
      if (i == 1) near[0] = 1; // withinOneThreadsShare: near
      if (i == 2) near[0] = 2; // withinOneThreadsShare: near
    }
    return near;
  }

  static Object sharedScratch() {
    double[] work = new double[4];
    //omp parallel for
    for (int i = 0; i < 10; i++) {
      Arrays.fill(work, i); // sharedScratch: work
    }
    return work;
  }

  static Object inCallee() {
    int[] counts = new int[4];
    //omp parallel for schedule(dynamic)
    for (int i = 0; i < 10; i++) count(counts, i);
    return counts;
  }

  static void count(int[] bins, int i) {
    bins[i % 4]++; // inCallee: bins
  }

  static Object throughAnAlias() {
    int[][] rows = new int[5][1];
    //omp parallel for
    for (int i = 0; i < 8; i++) {
      int[] row = rows[i / 2];
      row[0] = i; // throughAnAlias: row
    }
    return rows;
  }

  static Object missingBarrier() {
    int[][] grid = new int[10][1];
    int[] out = new int[10];
    //omp parallel
    {
      //omp for nowait
      for (int i = 0; i < 10; i++) grid[i][0] = i; // missingBarrier: grid
      //omp for
      for (int i = 0; i < 10; i++) out[i] = grid[9 - i][0]; // missingBarrier: grid
    }
    return out;
  }

  static Object differentLocks() {
    int[] sum = new int[1];
    //omp parallel for
    for (int i = 0; i < 10; i++) {
      //omp critical(a)
      sum[0]++; // differentLocks: sum
      //omp critical(b)
      sum[0]--; // differentLocks: sum
    }
    return sum;
  }

  static Object caughtByTheProgram() {
    int[] to = new int[20], from = new int[3];
    //omp parallel for
    for (int i = 0; i < 8; i++) {
      try {
        System.arraycopy(from, 0, to, 2 * i, 3); // caughtByTheProgram: to
      } catch (Throwable ignored) {
      }
    }
    return to;
  }

  static Object noneInSlotsByThreadNumber() {
    long[] sums = new long[Omp.getMaxThreads()];
    //omp parallel for
    for (int i = 0; i < 50; i++) sums[Omp.getThreadNum()] += i;
    return Arrays.stream(sums).sum();
  }

  static Object noneInOwnScratch() {
    long[] out = new long[50];
    //omp parallel
    {
      long[] work = new long[1];
      //omp for
      for (int i = 0; i < 50; i++) out[i] = work[0] = i;
    }
    return Arrays.stream(out).sum();
  }
}
