import dev.cohort.omp.*;
import java.util.*;

class Data {
  static int total;
  static int seed = 5, common = 1;
  static double[] scratch = new double[4];
  //omp threadprivate(seed, scratch)

  static Object reductions() {
    int sum = 5, difference = 0, and = -1, or = 0, xor = 0;
    long product = 1;
    double least = 1e9;
    float most = -1e9f;
    boolean all = true, any = false;
    byte small = 0;
    char letter = 'a';
    //omp parallel for reduction(+: sum, small) reduction(-:difference) reduction(*:product) \
    //    reduction(&:and) reduction(|:or) reduction(^:xor) reduction(min:least)
    //omp reduction(max:most, letter) reduction(&&:all) reduction(||:any)
    for (int i = 1; i <= 25; i++) {
      sum += i;
      small += 30;
      difference -= i;
      product *= i;
      and &= ~i;
      or |= i << 3;
      xor ^= i * 31;
      least = Math.min(least, (i - 7.5) * (i - 7.5));
      if (-i > most) most = -i;
      if ('a' + i % 7 > letter) letter = (char) ('a' + i % 7);
      all = all && i < 25;
      any = any || i == 13;
    }
    return List.of(sum, small, difference, product, and, or, xor, least, most, letter, all, any);
  }

  static Object arrayReductions() {
    int[] histogram = {100, 0, 0, 0, 0};
    double[][] most = {{-5, -5}, {-5}};
    //omp parallel for reduction(+:histogram) reduction(max:most)
    for (int i = 0; i < 50; i++) {
      histogram[i * i % 5]++;
      most[i % 2][0] = Math.max(most[i % 2][0], -1.0 - i);
    }
    //omp parallel
    {
      //omp for reduction(+:histogram)
      for (int i = 0; i < 50; i++) count(histogram, i);
    }
    return new Object[] {histogram, most};
  }

  static void count(int[] histogram, int i) {
    histogram[i % 3]++;
  }

  static Object fieldReductions() {
    total = 1;
    class Counter {
      long sum;

      long run() {
        //omp parallel for reduction(+:sum, total)
        for (int i = 0; i < 30; i++) {
          this.sum += i;
          Data.total++;
        }
        return sum;
      }
    }
    return List.of(new Counter().run(), total);
  }

  static Object privateArrays() {
    int[] work = new int[50];
    int[][] table = {{1, 2}, {3}};
    long[] sums = new long[200];
    int j;
    //omp parallel for private(work, j) firstprivate(table)
    for (int i = 0; i < sums.length; i++) {
      for (j = 0; j < work.length; j++) work[j] = i * j;
      table[0][0] = i;
      Thread.yield();
      for (j = 0; j < work.length; j++) sums[i] += work[j] + table[0][0] * table[1][0];
    }
    return sums;
  }

  static Object lastValues() {
    int last;
    String name = "";
    int[] row = new int[3];
    int[] alias = row;
    int offset = 7;
    //omp parallel for lastprivate(last, name, row) firstprivate(offset) schedule(dynamic)
    for (int i = 0; i < 30; i++) {
      last = i + offset;
      name = "n" + i;
      Arrays.fill(row, i);
    }
    //omp parallel
    {
      //omp for lastprivate(offset)
      for (int i = 0; i < 2; i++) offset = 10 * i;
    }
    return new Object[] {name, alias, offset};
  }

  static Object privateObjects() {
    StringBuilder text;
    List<String> list = null;
    String[] out = new String[20];
    //omp parallel for private(text, list)
    for (int i = 0; i < 20; i++) {
      text = new StringBuilder().append(i);
      list = new ArrayList<>();
      list.add(text.toString());
      out[i] = list.toString();
    }
    return out;
  }

  static Object defaults() {
    final int n = 12;
    int[] a = new int[n];
    int scale = 3, t = 0;
    //omp parallel for default(none) shared(a) firstprivate(scale) private(t)
    for (int i = 0; i < n; i++) {
      t = i * scale;
      a[i] = t;
    }
    //omp parallel for default(private) shared(a)
    for (int i = 0; i < n; i++) {
      t = i;
      a[i] += t;
    }
    //omp parallel for default(shared)
    for (int i = 0; i < n; i++) a[i] += scale;
    return a;
  }

  static Object threadPrivates() {
    int[] out = new int[24];
    seed = 11;
    scratch[1] = 2;
    //omp parallel copyin(seed, scratch)
    {
      Data.seed++;
    }
    //omp parallel for
    for (int i = 0; i < out.length; i++) out[i] = useScratch(i);
    return out;
  }

  static int useScratch(int i) {
    scratch[0] = i;
    Thread.yield();
    return (int) (scratch[0] * scratch[1]) + seed + common;
  }

  static Object copyPrivates() {
    int[] out = new int[24];
    //omp parallel
    {
      int base;
      String word = null;
      int[] row = new int[2];
      //omp single copyprivate(base, word, row, seed)
      {
        base = 40;
        word = "four";
        row[1] = 3;
        seed = 9;
      }
      //omp for
      for (int i = 0; i < out.length; i++) out[i] = base + word.length() + row[1] + seed + i;
    }
    return out;
  }

  static Object assignedInRegion() {
    int blank;
    Map<String, List<Integer>> map = null;
    double rounded;
    //omp parallel
    {
      //omp single
      {
        blank = 4;
        map = new TreeMap<>();
        map.put("a", List.of(1));
      }
      //omp master
      rounded = 2.5;
    }
    return List.of(blank, map, rounded);
  }

  static <T extends Comparable<T>> T greatest(List<T> items, T best) {
    //omp parallel for
    for (T item : items) {
      //omp critical
      if (item.compareTo(best) > 0) best = item;
    }
    return best;
  }

  static int hits;
  static int step;

  static void hit() {
    //omp atomic
    hits++;
  }

  static int step() {
    return step;
  }

  static Object whatOnlyLooksWrong() {
    hits = 0;
    step = 3;
    int bits = 0;
    Map<Integer, Integer> filled = new HashMap<>(Map.of(0, 0, 1, 0, 2, 0, 3, 0));
    List<Integer> safe = Collections.synchronizedList(new ArrayList<>());
    // OMP parallel loops follow.
    // //omp barrier
    // #pragma omp parallel for
    //omp parallel for reduction(+:hits, bits) firstprivate(step) shared(filled)
    for (int i = 0; i < 4; i++) {
      hits += step + step();
      hit();
      bits |= 1 << i;
      filled.put(i, i * i);
      safe.add(i);
    }
    return List.of(hits, bits, filled, safe.size());
  }

  static Object generics() {
    Number number = 1;
    long wide = 0;
    var anonymous = new Object() { int value = 3; };
    //omp parallel
    //omp single
    {
      number = 2.5;
      wide = anonymous.value;
    }
    return List.of(greatest(List.of("b", "z", "c"), "a"), number, wide);
  }
}
