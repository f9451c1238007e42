import dev.cohort.omp.*;
import java.util.*;
import java.util.function.*;

class Loops {
  static final int STEP = 3;
  static int field;

  static Object spellings() {
    int[] a = new int[30];
    //omp parallel for
    for (int i = 0; i < 10; i++) a[i] = Omp.getLevel() * 0 + i;
    // omp parallel for
    for (int i = 10; i < 20; i++) a[i] = i;
    //#omp parallel for // a remark
    for (int i = 20; i < 30; i++) a[i] = i;
    String text = "//omp nothing" + '"' + """
        //omp nothing \"""
        """; /* //omp nothing */
    return List.of(a, text).toArray();
  }

  static Object forms() {
    long sum = 0;
    int step = 4, n = 101;
    //omp parallel for reduction(+:sum)
    for (int i = n; i >= -7; i -= step) sum += i * i;
    //omp parallel for reduction(+:sum)
    for (long i = 1L << 40; (1L << 40) + 50 > i; i = i + STEP) sum += i;
    //omp parallel for reduction(+:sum)
    for (char c = 'a'; c <= 'z'; ++c) sum += c;
    //omp parallel for reduction(+:sum)
    for (var i = 9; i != 0; i--) sum += i;
    //omp parallel for reduction(+:sum)
    for (int i = 0; i < Math.sqrt(n); i++) sum += i;
    //omp parallel for reduction(+:sum)
    for (int i = Integer.MAX_VALUE - 9; i < Integer.MAX_VALUE; i++) sum += i;
    //omp parallel for reduction(+:sum)
    for (short i = 20; i > 0; i += -3) sum += i;
    //omp parallel for reduction(+:sum)
    for (int i = 5; i < 5; i++) sum += 1000;
    //omp parallel for reduction(+:sum)
    for (int i = 0; // first
        i < n; /* ) */
        i++) {
      sum += i;
    }
    Integer boxed = 7;
    //omp parallel for reduction(+:sum)
    for (int i = 0; i < boxed; i++) sum += i;
    return sum;
  }

  static Object schedules() {
    int n = 97, chunk = 5;
    int[][] hits = new int[7][n];
    Omp.setSchedule(Schedule.Kind.GUIDED, 3);
    //omp parallel
    {
      //omp for schedule(static) nowait
      for (int i = 0; i < n; i++) hits[0][i]++;
      //omp for schedule(static, chunk) nowait
      for (int i = 0; i < n; i++) hits[1][i]++;
      //omp for schedule(dynamic) nowait
      for (int i = 0; i < n; i++) hits[2][i]++;
      //omp for schedule(dynamic, Math.max(1, n / 8)), nowait
      for (int i = 0; i < n; i++) hits[3][i]++;
      //omp for schedule(guided)
      for (int i = 0; i < n; i++) hits[4][i]++;
      //omp for schedule(guided, 4)
      for (int i = 0; i < n; i++) hits[5][i]++;
      //omp for schedule(runtime)
      for (int i = 0; i < n; i++) hits[6][i]++;
    }
    return hits;
  }

  static Object collapse() {
    int[][][] a = new int[3][7][5];
    int i, j, k, last = -1;
    //omp parallel for collapse(3) schedule(dynamic, 4) lastprivate(last)
    for (i = 0; i < 3; i++) {
      for (j = 6; j >= 0; j -= 2)
        for (k = 1; k < 5; k++) {
          if (k == 2) continue;
          last = a[i][j][k] += 100 * i + 10 * j + k;
        }
    }
    return new Object[] {a, i, last};
  }

  static Object countersKeepTheirSerialValues() {
    List<Integer> seen = new ArrayList<>();
    int i = -1, j = -1, k = -1;
    for (int round = 0; round < 3; round++) {
      seen.add(i);
      //omp parallel for
      for (i = 0; i < 10 + round; i += 3) {}
    }
    //omp parallel for
    for (j = 0; j < 5; j++) {}
    if (seen.isEmpty()) j = 0;
    //omp parallel for collapse(2)
    for (int outer = 0; outer < 0; outer++) for (k = 0; k < 4; k++) {}
    //omp parallel for
    for (field = 0; field < 6; field++) {}
    return List.of(seen, j, k, fieldValue());
  }

  static int fieldValue(int... unused) {
    return field;
  }

  static Object forEach() {
    double[] values = {1, 2, 3, 4, 5, 6, 7};
    List<? extends CharSequence> words = new LinkedList<>(List.of("a", "bb", "ccc", "dddd"));
    int[][] rows = {{1}, {2, 3}, {}, {4, 5, 6}};
    double sum = 0;
    //omp parallel for reduction(+:sum)
    for (double value : values) sum += value;
    //omp parallel for reduction(+:sum) schedule(dynamic)
    for (final var word : words) sum += word.length();
    //omp parallel for
    for (int row[] : rows) Arrays.fill(row, row.length);
    //omp parallel for reduction(+:sum) collapse(2)
    for (long number : List.of(1, 2, 3)) for (double _ : values) sum += number;
    //omp parallel for reduction(+:sum)
    for (Map.Entry<String, int[]> entry : List.of(Map.entry("k", new int[3])))
      sum += entry.getValue().length;
    return new Object[] {sum, rows};
  }

  static Object labels() {
    int count = 0;
    //omp parallel for reduction(+:count)
    candidates:
    for (int i = 2; i < 200; i++) {
      for (int d = 2; d < i; d++) if (i % d == 0) continue candidates;
      count++;
    }
    again:
    //omp parallel for reduction(+:count)
    for (int i = 0; i < 20; i++) {
      while (true) {
        if (i % 2 == 0) continue again;
        break;
      }
      switch (i) {
        case 3: break;
        default: count++;
      }
    }
    return count;
  }

  static Object ordered() {
    List<Integer> order = new ArrayList<>();
    //omp parallel for ordered schedule(dynamic, 2)
    for (int i = 0; i < 40; i++) {
      if (i % 5 == 0) continue;
      //omp ordered
      order.add(i);
    }
    //omp parallel for ordered
    for (int i = 0; i < 20; i++) append(order, i);
    return order;
  }

  static void append(List<Integer> order, int value) {
    //omp ordered
    {
      order.add(value);
    }
  }

  static Object capturedCounter() {
    IntSupplier[] suppliers = new IntSupplier[9];
    //omp parallel for
    for (int i = 0; i < 9; i++) {
      int square = i * i;
      suppliers[i] = () -> square;
    }
    return Arrays.stream(suppliers).mapToInt(IntSupplier::getAsInt).toArray();
  }

  static Object swappedArrays() {
    double[] u = new double[20], v = new double[20];
    u[0] = v[0] = 64;
    double change = 1;
    int steps = 0;
    //omp parallel
    while (change > 0.5) {
      //omp barrier
      //omp single
      change = 0;
      //omp for reduction(max:change)
      for (int i = 1; i < u.length - 1; i++) {
        v[i] = (u[i - 1] + u[i + 1]) / 2;
        change = Math.max(change, Math.abs(v[i] - u[i]));
      }
      //omp single
      {
        double[] old = u;
        u = v;
        v = old;
        steps++;
      }
    }
    return new Object[] {u, steps};
  }

  static Object asBranches() {
    int[] a = new int[8];
    for (int round = 0; round < 4; round++)
      if (round % 2 == 0)
        //omp parallel for
        for (int i = 0; i < 8; i++) a[i] += round;
      else
        //omp parallel
        //omp for
        for (int i = 0; i < 8; i++) a[i] *= 3;
    switch (a.length) {
      case 8:
        //omp parallel for
        for (int i = 0; i < 8; i++) a[i] += i;
        break;
      default:
    }
    return a;
  }

  static Object boundThatTheMasterChanges() {
    int n = 3;
    long sum = 0;
    //omp parallel
    for (int round = 0; round < 5; round++) {
      //omp for reduction(+:sum)
      for (int i = 0; i < n; i++) sum += n * i;
      //omp master
      n += 2;
      //omp barrier
    }
    return sum;
  }
}
