import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.util.Arrays;
import java.util.Locale;

/**
 * Sorts random keys across the ranks: samples say which rank owns which range, one exchange takes
 * each key to its owner, and a radix sort finishes. It prints a checksum of the order, and then the
 * median time of a sort.
 *
 * <pre>cohort run -n 2 examples/SampleSort.java [keys] [seconds]</pre>
 */
final class SampleSort {
  private static final int SAMPLES = 256;
  private static final int DIGIT_BITS = 8;
  private static final int DIGITS = 1 << DIGIT_BITS;
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private final Comm world;
  private final int[] keys, outgoing, sorted, spare, bounds;
  private int held;

  private SampleSort(Comm world, int total) {
    this.world = world;
    long first = (long) total * world.rank() / world.size();
    keys = new int[(int) ((long) total * (world.rank() + 1) / world.size() - first)];
    for (int i = 0; i < keys.length; i++) {
      long mixed = (first + i + 1) * GOLDEN;
      keys[i] = (int) (((mixed ^ (mixed >>> 32)) * GOLDEN) >>> 33);
    }
    outgoing = new int[keys.length + 1];
    sorted = new int[total];
    spare = new int[total];
    bounds = new int[world.size() + 1];
    bounds[0] = -1;
    bounds[world.size()] = Integer.MAX_VALUE;
  }

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          int total = args.length > 0 ? Integer.parseInt(args[0]) : 1 << 18;
          double seconds = args.length > 1 ? Double.parseDouble(args[1]) : 2;
          if (total < SAMPLES * world.size()) {
            throw world.abort(2, "give at least " + SAMPLES + " keys for each rank");
          }
          var sorter = new SampleSort(world, total);
          sorter.medianSeconds(seconds); // The JIT compiles meanwhile.
          double micros = 1e6 * sorter.medianSeconds(seconds);
          long checksum = sorter.checksum();
          if (world.rank() == 0) {
            System.out.printf(
                Locale.ROOT,
                "checksum %d%nsamplesort_%d,0,%d,%.6g,us%n",
                checksum,
                total,
                world.size(),
                micros);
          }
        });
  }

  private double medianSeconds(double seconds) {
    double[] times = new double[1 << 16];
    int count = 0;
    for (double spent = 0; spent <= seconds && count < times.length; spent += times[count++]) {
      double start = Mpi.time();
      sort();
      times[count] = world.allReduce(Mpi.time() - start, Op.MAX);
    }
    Arrays.sort(times, 0, count);
    return times[count / 2];
  }

  private void sort() {
    int ranks = world.size();
    int[] samples = new int[SAMPLES * ranks];
    world.allGather(Buf.of(keys).slice(0, SAMPLES), Buf.of(samples));
    radixSort(samples, samples.length);
    for (int rank = 1; rank < ranks; rank++) {
      bounds[rank] = samples[rank * SAMPLES];
    }

    long[] sent = groupByOwner();
    long[] received = new long[ranks];
    world.allToAll(Buf.of(sent), Buf.of(received));
    world.allToAllv(Blocks.of(Buf.of(outgoing), sent), Blocks.of(Buf.of(sorted), received));
    held = (int) Arrays.stream(received).sum();
    radixSort(sorted, held);
  }

  /** Fills the outgoing array, and returns how many keys each rank gets. */
  private long[] groupByOwner() {
    long[] counts = new long[world.size()];
    for (int rank = 0, start = 0; rank < counts.length; rank++) {
      int end = select(bounds[rank], bounds[rank + 1], start);
      counts[rank] = (long) end - start;
      start = end;
    }
    return counts;
  }

  /** Appends the keys above one bound and up to another. A branch would be mispredicted. */
  private int select(int above, int upTo, int end) {
    for (int key : keys) {
      outgoing[end] = key;
      end += (int) ((((long) above - key) & ~((long) upTo - key)) >>> 63);
    }
    return end;
  }

  private void radixSort(int[] values, int count) {
    for (int shift = 0; shift < Integer.SIZE; shift += 2 * DIGIT_BITS) {
      radixPass(values, spare, count, shift);
      radixPass(spare, values, count, shift + DIGIT_BITS);
    }
  }

  private static void radixPass(int[] from, int[] to, int count, int shift) {
    int[] next = new int[DIGITS + 1];
    for (int i = 0; i < count; i++) {
      next[1 + ((from[i] >> shift) & (DIGITS - 1))]++;
    }
    for (int digit = 0; digit < DIGITS; digit++) {
      next[digit + 1] += next[digit];
    }
    for (int i = 0; i < count; i++) {
      to[next[(from[i] >> shift) & (DIGITS - 1)]++] = from[i];
    }
  }

  /** Weighs each key by its place among all. */
  private long checksum() {
    long before = world.scan((long) held, Op.SUM) - held;
    long sum = 0;
    for (int i = 0; i < held; i++) {
      sum += (before + i) % 1000 * sorted[i];
    }
    return world.allReduce(sum, Op.SUM);
  }
}
