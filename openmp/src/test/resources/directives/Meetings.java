import dev.cohort.omp.*;
import java.io.IOException;
import java.util.*;

class Meetings {
  static long total;

  static Object sections() {
    int a = 0, b = 0, sum = 0, last = 0;
    //omp parallel sections reduction(+:sum) lastprivate(last)
    {
      a = 1;
      sum += 1;
      last = 1;
      //omp section
      {
        b = 2;
        sum += 2;
      }
      //omp section
      //omp critical
      last = 3;
    }
    int[] out = new int[2];
    //omp parallel
    //omp sections nowait
    {
      //omp section
      out[0]++;
      //omp section
      for (int i = 0; i < 3; i++) out[1]++;
    }
    return new Object[] {a, b, sum, last, out};
  }

  static Object criticals() {
    List<Integer> list = new ArrayList<>();
    int count = 0;
    //omp parallel for
    for (int i = 0; i < 2000; i++) {
      //omp critical
      count++;
      //omp critical(list)
      {
        list.add(i);
        //omp critical(inner)
        total = i * 0;
      }
    }
    return List.of(count, new TreeSet<>(list).size());
  }

  static Object atomics() {
    int count = 0, next = 0, flag = 0;
    double most = 0;
    long[] bins = new long[3];
    int[] taken = new int[3000];
    total = 0;
    //omp parallel for
    for (int i = 0; i < taken.length; i++) {
      //omp atomic
      count++;
      //omp atomic update
      bins[i % 3] += twice(i);
      //omp atomic
      most = Math.max(most, i);
      //omp atomic
      Meetings.total = Meetings.total + i;
      int mine;
      //omp atomic capture
      mine = next++;
      taken[mine]++;
      //omp atomic write
      flag = 1;
      //omp atomic read
      mine = flag;
    }
    return new Object[] {count, bins, most, total, flag, Arrays.stream(taken).allMatch(t -> t == 1)};
  }

  static int twice(int i) {
    return 2 * i;
  }

  static Object locks() {
    OmpLock lock = new OmpLock();
    OmpNestLock nested = new OmpNestLock();
    int count = 0, other = 0, third = 0;
    //omp parallel for
    for (int i = 0; i < 500; i++) {
      lock.set();
      count++;
      lock.unset();
      nested.set();
      nested.set();
      nested.unset();
      other++;
      nested.unset();
      synchronized (lock) {
        third++;
      }
    }
    return List.of(count, other, third, lock.test());
  }

  static Object callees() {
    double[] a = new double[40];
    total = 0;
    //omp parallel
    {
      fill(a);
      add(a);
    }
    fill(a);
    add(a);
    return total;
  }

  static void fill(double[] a) {
    //omp for
    for (int i = 0; i < a.length; i++) a[i] += i;
    //omp single
    a[0]++;
  }

  static void add(double[] a) {
    //omp for reduction(+:total)
    for (double value : a) total += (long) value;
    //omp master
    total *= 2;
    //omp barrier
    //omp flush
  }

  static int fibonacci(int n) {
    if (n < 2) return n;
    int a, b;
    //omp task shared(a) if(n > 5)
    a = fibonacci(n - 1);
    //omp task shared(b)
    b = fibonacci(n - 2);
    //omp taskwait
    return a + b;
  }

  static Object tasks() {
    int result = 0;
    int[] squares = new int[100];
    //omp parallel
    //omp single
    {
      result = fibonacci(14);
      for (int i = 0; i < squares.length; i++) {
        //omp task
        squares[i] = i * i;
      }
    }
    return new Object[] {result, squares, fibonacci(6)};
  }

  static Object tasksThatEachWriteTheirOwnVariable() {
    int x = 0, y = 0;
    //omp parallel
    //omp single
    for (int round = 0; round < 3; round++) {
      //omp task
      x += round;
      //omp task
      y = round;
      //omp taskwait
      //omp task
      x *= y;
      //omp taskwait
    }
    return x;
  }

  static void sort(int[] a, int from, int to) {
    if (to - from < 8) {
      Arrays.sort(a, from, to);
      return;
    }
    int middle = (from + to) / 2;
    //omp task
    sort(a, from, middle);
    //omp task firstprivate(middle, to)
    sort(a, middle, to);
    //omp taskwait
    Arrays.sort(a, from, to);
  }

  record Link(int value, Link next) {}

  static Object tasksOnData() {
    int[] a = new Random(1).ints(200).toArray();
    Link head = null;
    for (int i = 0; i < 30; i++) head = new Link(i, head);
    long sum = 0;
    //omp parallel
    {
      //omp single nowait
      sort(a, 0, a.length);
      //omp single
      for (Link link = head; link != null; link = link.next()) {
        //omp task firstprivate(link)
        //omp atomic
        sum += link.value();
      }
    }
    return new Object[] {a, sum};
  }

  static Object nesting() {
    int[][] a = new int[6][6];
    Omp.setNested(true);
    //omp parallel for num_threads(2) if(a.length > 2)
    for (int i = 0; i < 6; i++) {
      int sum = 0;
      //omp parallel for num_threads(2) reduction(+:sum)
      for (int j = 0; j < 6; j++) sum += a[i][j] = i * j;
      a[i][0] = sum;
    }
    Omp.setNested(false);
    return a;
  }

  static Object exceptions() {
    List<String> caught = new ArrayList<>();
    try {
      //omp parallel
      {
        //omp for
        for (int i = 0; i < 10; i++) {
          if (i == 7) throw new IOException("seven");
          if (i < 0) Thread.sleep(1);
        }
        //omp barrier
      }
    } catch (IOException | InterruptedException e) {
      caught.add(e.getMessage() + " at line " + e.getStackTrace()[0].getLineNumber());
    }
    int[] a = new int[3];
    try {
      //omp parallel for collapse(2)
      for (int i = 0;
          i < 2; i++)
        for (int j = 0; j < 3; j++)
          Objects.hash(a[i + j]);
    } catch (ArrayIndexOutOfBoundsException e) {
      StackTraceElement top = e.getStackTrace()[0];
      caught.add(top.getFileName() + ":" + top.getLineNumber());
      caught.add("" + Arrays.toString(e.getStackTrace()).contains("Meetings.exceptions("));
    }
    return caught;
  }
}
