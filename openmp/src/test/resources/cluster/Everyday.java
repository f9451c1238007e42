import dev.cohort.omp.*;
import java.io.*;
import java.math.BigInteger;
import java.nio.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

/** What programs do besides looping over arrays. Each method prints what it has found. */
class Everyday {
  static final int N = 3000;

  public static void main(String[] names) throws Exception {
    Omp.setNumThreads(5);
    for (String name : names) {
      System.out.println(name + ": " + Everyday.class.getDeclaredMethod(name).invoke(null));
    }
  }

  static double[] squares() {
    double[] a = new double[N];
    //omp parallel for
    for (int i = 0; i < N; i++) a[i] = (double) i * i;
    return a;
  }

  sealed interface Shape permits Circle, Square {}

  record Circle(double radius) implements Shape {}

  record Square(int side, String name) implements Shape {}

  enum Colour { RED, GREEN, BLUE }

  static Object recordsAndEnums() {
    Shape[] shapes = new Shape[40];
    Colour[] colours = new Colour[40];
    //omp parallel for
    for (int i = 0; i < 40; i++) {
      shapes[i] = i % 2 == 0 ? new Circle(i) : new Square(i, "s" + i);
      colours[i] = Colour.values()[i % 3];
    }
    String[] texts = new String[40];
    //omp parallel for
    for (int i = 0; i < 40; i++) {
      int weight = switch (colours[39 - i]) { case RED -> 1; case GREEN -> 2; case BLUE -> 3; };
      texts[i] = switch (shapes[39 - i]) {
        case Circle(double radius) -> "c" + radius * weight;
        case Square square -> square + " " + square.equals(new Square(39 - i, "s" + (39 - i)));
      };
    }
    return Arrays.hashCode(texts) + " " + (colours[38] == Colour.BLUE);
  }

  abstract static class Solver {
    private final float[] values = new float[N];
    protected int rounds;

    abstract float next(int i, float old);

    float solve() {
      for (rounds = 0; rounds < 3; rounds++) {
        //omp parallel for
        for (int i = 0; i < values.length; i++) values[i] = next(i, values[i]);
      }
      return values[N - 1] + values[N / 2];
    }
  }

  static Object innerClasses() {
    short[] offsets = new short[N];
    Arrays.fill(offsets, (short) 3);
    return new Solver() {
      @Override
      float next(int i, float old) {
        return old + offsets[i] + rounds + i;
      }
    }.solve();
  }

  static class Tree {
    Tree parent, left, right;
    long sum;

    Tree(Tree parent, int depth) {
      this.parent = parent;
      sum = depth;
      if (depth > 0) {
        left = new Tree(this, depth - 1);
        right = new Tree(this, depth - 1);
      }
    }

    void addUp() {
      if (left != null) {
        //omp task
        left.addUp();
        right.addUp();
        //omp taskwait
        sum += left.sum + right.sum + (left.parent == this ? 1 : 0);
      }
    }
  }

  static Object cyclesAndTasks() {
    Tree[] trees = new Tree[10];
    Map<Tree, Integer> numbers = new HashMap<>();
    for (int i = 0; i < 10; i++) numbers.put(trees[i] = new Tree(null, 4), i);
    //omp parallel for
    for (Tree tree : trees) {
      tree.addUp();
      tree.sum += numbers.get(tree.left.parent);
    }
    return Stream.of(trees).map(tree -> tree.sum).toList();
  }

  static Object longChain() {
    Tree head = new Tree(null, 0);
    for (int i = 0; i < 20_000; i++) head = new Tree(head, 0);
    int length = 0;
    //omp parallel for reduction(+:length)
    for (int i = 0; i < 5; i++) for (Tree each = head; each != null; each = each.parent) length++;
    return length;
  }

  static class Table {
    static final int[] CUBES = new int[N];
    static int calls;

    static {
      for (int i = 0; i < N; i++) CUBES[i] = i * i * i;
    }
  }

  interface Constants {
    long[] PRIMES = {2, 3, 5, 7};
  }

  static Object staticsFirstUsedInARegion() {
    //omp parallel for
    for (int i = 0; i < N; i++) {
      Table.CUBES[i] += (int) Constants.PRIMES[i % 4];
      //omp atomic
      Table.calls++;
    }
    return Arrays.hashCode(Table.CUBES) + " " + Table.calls;
  }

  static class Noisy {
    static final Random UNUSED_IN_REGIONS = new Random(1);
    static final double[] SQUARES = squares();

    static {
      System.out.println("initialised once");
    }
  }

  static Object initialiserWithSideEffects() {
    double sum = Noisy.UNUSED_IN_REGIONS.nextInt(100);
    //omp parallel for reduction(+:sum)
    for (int i = 0; i < N; i++) sum += Noisy.SQUARES[i];
    return sum + " " + Noisy.UNUSED_IN_REGIONS.nextInt(100);
  }

  static Object collections() {
    List<int[]> rows = new LinkedList<>(List.of(new int[100], new int[3], new int[700]));
    Map<String, List<Integer>> words = new TreeMap<>(Comparator.reverseOrder());
    Set<Integer> few = new HashSet<>(1000);
    Queue<Integer> heap = new PriorityQueue<>(Comparator.reverseOrder());
    for (int i = 0; i < 20; i++) {
      words.computeIfAbsent("w" + i % 4, _ -> new ArrayList<>()).add(i);
      few.add(i * 37);
      heap.add(i * 7 % 11);
    }
    //omp parallel for
    for (int[] row : rows) row[row.length - 1] = (words + " " + few + heap).hashCode();
    words.get("w1").clear();
    Object[] results = new Object[6];
    //omp parallel for
    for (int i = 0; i < 6; i++) {
      List<Object> list = new ArrayList<>(words.get("w" + i % 4));
      list.add(BigInteger.TEN.pow(20 + i));
      list.add(Duration.ofSeconds(i));
      results[i] = list;
    }
    ((List<?>) results[5]).removeFirst();
    return Arrays.toString(results) + rows.stream().map(Arrays::hashCode).toList();
  }

  static Object hashTablesOfWorkers() {
    Object[] tables = new Object[5];
    //omp parallel for
    for (int i = 0; i < 5; i++) {
      Set<Integer> set = new HashSet<>(500);
      Map<Integer, Integer> map = new HashMap<>(500);
      for (int k = 0; k < 6; k++) {
        set.add(k * 37 + i);
        map.put(k * 37 + i, k);
      }
      tables[i] = List.of(set, map);
    }
    return Arrays.toString(tables);
  }

  static Object entriesOfClasses() {
    var entries = List.of(Map.entry(HashMap.class, 1), Map.entry(HashSet.class, 2));
    String[] texts = new String[5];
    //omp parallel for
    for (int i = 0; i < 5; i++) texts[i] = entries.toString();
    return Arrays.toString(texts);
  }

  static Object libraryReadsResults() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(new ArrayList<>(List.of(squares())));
    }
    char[] letters = new char[N];
    byte[] raw = new byte[N];
    //omp parallel for
    for (int i = 0; i < N; i++) raw[i] = (byte) (letters[i] = (char) ('a' + i % 26));
    Function<char[], String> text = String::new;
    return List.of(
        Arrays.hashCode(bytes.toByteArray()),
        DoubleStream.of(squares()).sum(),
        Stream.of(squares(), squares()).flatMapToDouble(Arrays::stream).max(),
        DoubleBuffer.wrap(squares()).get(N - 1),
        java.lang.reflect.Array.get(squares(), N - 1),
        Arrays.binarySearch(squares(), 2900.0 * 2900),
        Objects.deepEquals(new Object[] {squares()}, new Object[] {new double[N]}),
        text.apply(letters).hashCode(),
        Base64.getEncoder().encodeToString(raw).hashCode());
  }

  static Object libraryKeepsArrays() {
    int[] a = new int[N];
    IntStream later = Arrays.stream(a);
    ByteBuffer buffer = ByteBuffer.allocate(N);
    byte[] inside = buffer.array();
    Integer[] boxes = {1, 2, 3, 4, 5};
    List<Integer> view = Arrays.asList(boxes);
    view.set(4, 50);
    //omp parallel for
    for (int i = 0; i < N; i++) inside[i] = (byte) (a[i] = i + boxes[4] + view.get(4));
    return later.sum() + " " + buffer.getLong(N - 8);
  }

  static Object buffersInARegion() {
    long[] a = new long[N];
    long sum = 0;
    //omp parallel
    {
      LongBuffer view = LongBuffer.wrap(a);
      for (int round = 0; round < 3; round++) {
        //omp for
        for (int i = 0; i < N; i++) view.put(i, view.get(i) + i);
        //omp for reduction(+:sum)
        for (int i = 0; i < N; i++) sum += view.get(N - 1 - i) * i;
      }
    }
    return sum + " " + a[N - 1];
  }

  static Object bitsOfNumbers() {
    double[] large = new double[N], small = new double[5];
    Arrays.fill(large, Double.NaN);
    //omp parallel for schedule(static, 1)
    for (int i = 0; i < N; i++) {
      large[i] = Double.longBitsToDouble(0x7ff8000000000000L + i);
      if (i < 5) small[i] = -0.0;
    }
    return Arrays.stream(large).mapToLong(Double::doubleToRawLongBits).sum() + Arrays.toString(small);
  }

  static class Trouble extends Exception {
    final int[] where;

    Trouble(int... where) {
      super("at " + where[0]);
      this.where = where;
    }
  }

  static Object exceptions() {
    String caught = "";
    for (int culprit : new int[] {0, N / 2, N - 1}) {
      try {
        //omp parallel
        {
          //omp for
          for (int i = 0; i < N; i++) if (i == culprit) throw new Trouble(i);
          //omp critical
          caught += "not reached";
        }
      } catch (Trouble e) {
        caught += e.getMessage() + " " + e.where[0] + " " + e.getStackTrace()[0].getLineNumber();
      }
    }
    return caught + " " + squares()[N - 1];
  }

  static Object outputInOrder() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    System.setProperty("everyday.word", "set");
    //omp parallel for ordered schedule(static, 1)
    for (int i = 0; i < 7; i++) {
      //omp ordered
      System.out.printf("%.1f %s%n", i / 2.0, System.getProperty("everyday.word"));
    }
    Locale.setDefault(before);
    return System.clearProperty("everyday.word");
  }

  static Object workQueue() {
    int[] next = {0}, done = new int[200];
    int best = -1, bestAt = -1;
    //omp parallel
    while (true) {
      int job;
      //omp critical(queue)
      job = next[0] < 200 ? next[0]++ : -1;
      if (job < 0) break;
      done[job] = job * 7919 % 1009;
      //omp critical
      if (done[job] > best) {
        best = done[job];
        bestAt = job;
      }
    }
    return Arrays.hashCode(done) + " " + best + " " + bestAt;
  }

  static Object flushedFlag() {
    double[] data = new double[N];
    boolean[] ready = {false};
    double[] seen = {0};
    //omp parallel
    {
      if (Omp.getThreadNum() == Omp.getNumThreads() - 1) {
        Arrays.fill(data, 2);
        //omp flush
        ready[0] = true;
        //omp flush
      }
      if (Omp.getThreadNum() == 0) {
        while (!ready[0]) {
          //omp flush
        }
        //omp flush
        seen[0] = data[N - 1];
      }
    }
    return seen[0];
  }

  static Object locksInObjects() {
    class Account {
      final OmpLock lock = new OmpLock();
      long balance;
    }
    Account[] accounts = {new Account(), new Account(), new Account()};
    //omp parallel for
    for (int i = 0; i < 60; i++) {
      Account account = accounts[i % 3];
      account.lock.set();
      account.balance += i;
      account.lock.unset();
    }
    return Stream.of(accounts).map(each -> each.balance).toList();
  }

  static int scale = 1;
  static double[] scratch = new double[N];
  //omp threadprivate(scale, scratch)

  static Object privateArrays() {
    double[] start = squares(), last = new double[N];
    long[][] counts = new long[3][100];
    scale = 4;
    scratch = squares();
    double sum = 0;
    //omp parallel copyin(scale, scratch)
    {
      //omp for firstprivate(start) lastprivate(last) reduction(+:sum, counts)
      for (int i = 0; i < 20; i++) {
        start[0] = i;
        Arrays.fill(last, start[0] + start[N - 1]);
        sum += scale * scratch[N - 1 - i];
        counts[i % 3][i * 5] += i;
      }
    }
    return sum + " " + last[N - 1] + " " + Arrays.deepHashCode(counts);
  }

  static Object fewerThreadsThanNodes() {
    double[] a = squares();
    double sum = 0;
    for (int threads = 1; threads <= 2; threads++) {
      //omp parallel num_threads(threads)
      {
        //omp for reduction(+:sum)
        for (int i = 0; i < N; i++) sum += a[i];
        //omp for
        for (int i = 0; i < N; i++) a[i] += sum;
      }
    }
    return a[N - 1];
  }

  static Object garbage() {
    double[] kept = squares();
    for (int round = 0; round < 30; round++) {
      double[] old = kept, fresh = new double[N];
      //omp parallel for
      for (int i = 0; i < N; i++) fresh[i] = old[N - 1 - i] + 1;
      kept = fresh;
      if (round % 10 == 9) System.gc();
    }
    return Arrays.hashCode(kept);
  }

  static Object streamsAndThreads() throws Exception {
    double[] a = squares();
    double sum = IntStream.range(0, N).parallel().mapToDouble(i -> a[i]).sum();
    try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
      double[] other = squares();
      Future<Double> aside = pool.submit(() -> Arrays.stream(other).sum());
      //omp parallel
      {
        //omp for reduction(+:sum)
        for (int i = 0; i < N; i++) sum += ++a[i];
      }
      return sum + " " + aside.get() + " " + pool.submit(() -> a[N - 1]).get();
    }
  }
}
