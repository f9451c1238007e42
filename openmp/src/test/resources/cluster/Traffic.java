import dev.cohort.omp.*;

/** Programs whose messages are counted. Each takes a number of repeats. */
class Traffic {
  static long count;
  static double most;

  public static void main(String[] args) {
    Omp.setNumThreads(4);
    int repeats = Integer.parseInt(args[1]);
    System.out.println(switch (args[0]) {
      case "jacobi" -> jacobi(repeats);
      case "interleaved" -> interleaved(repeats);
      default -> small(repeats);
    });
  }

  /** A row has three pages, and the middle one stays all zeros. */
  static double jacobi(int sweeps) {
    double[][] now = new double[34][1536], next = new double[34][1536];
    for (int i = 0; i < 34; i++) now[i][0] = next[i][0] = now[i][1535] = next[i][1535] = i;
    for (int sweep = 0; sweep < sweeps; sweep++) {
      //omp parallel for
      for (int i = 1; i < 33; i++)
        for (int j = 1; j < 1535; j++)
          next[i][j] = (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]) / 4;
      double[][] old = now;
      now = next;
      next = old;
    }
    return now[16][3] + now[17][1532];
  }

  /** All threads read one page, and then all write it. */
  static double interleaved(int rounds) {
    long[] page = new long[512];
    //omp parallel
    for (int round = 0; round < rounds; round++) {
      long step = page[0] + 1;
      //omp barrier
      //omp for
      for (int i = 0; i < 512; i++) if (i % 128 == 0) page[i] += step;
    }
    return page[0] + page[128] + page[256] + page[384];
  }

  static double small(int rounds) {
    int[] bins = new int[8];
    long sum = 0, singles = 0;
    //omp parallel
    for (int round = 0; round < rounds; round++) {
      //omp for reduction(+:sum)
      for (int i = 0; i < 16; i++) {
        sum += i;
        //omp atomic
        bins[i % 8] += i;
        //omp critical
        {
          count++;
          if (i > most) most = i;
        }
      }
      //omp single
      singles += sum + count;
    }
    return sum + singles + bins[7] + count + most;
  }
}
