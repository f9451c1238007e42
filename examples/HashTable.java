import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Window;

/**
 * Counts keys in a hash table that is spread over all ranks, none of which serves the others. A key
 * claims its slot by compare-and-swap, and is counted by an atomic sum, both under a shared lock.
 * Halving the counts reads and writes whole parts, so it takes the exclusive lock.
 *
 * <pre>cohort run -n 4 examples/HashTable.java</pre>
 */
final class HashTable {
  private static final int SLOTS = 1024;
  private static final int KEYS = 500;
  private static final long EMPTY = 0;

  private final int ranks;

  /** Each slot is a key and then its count. */
  private final Window window;

  private HashTable(Comm comm) {
    ranks = comm.size();
    window = Window.allocate(comm, 2 * SLOTS, Datatype.LONG);
  }

  public static void main(String[] args) {
    Mpi.run(
        world -> {
          var table = new HashTable(world);
          for (long key = 1; key <= KEYS; key++) {
            table.add(key, 2 * key);
          }
          world.barrier();
          table.halve((world.rank() + 1) % world.size());
          world.barrier();
          if (world.rank() == 0) {
            long total = 0;
            for (long key = 1; key <= KEYS; key++) {
              total += table.add(key, 0);
            }
            IO.println("key 7 has " + table.add(7, 0) + ", and all keys have " + total);
          }
          table.window.free();
        });
  }

  /** Adds to a key's count, and returns what it was. */
  long add(long key, long amount) {
    long hash = (key * 0x9E3779B97F4A7C15L) >>> 32;
    int owner = (int) (hash % ranks);
    try (var _ = window.lockShared(owner)) {
      for (int probe = 0; probe < SLOTS; probe++) {
        long slot = 2 * ((hash / ranks + probe) % SLOTS);
        long found = window.compareAndSwap(EMPTY, key, owner, slot);
        if (found == EMPTY || found == key) {
          return window.fetchAndOp(amount, Op.SUM, owner, slot + 1);
        }
      }
    }
    throw new IllegalStateException("the part of rank " + owner + " is full");
  }

  /** Halves all counts of one rank's part at one stroke. */
  void halve(int owner) {
    long[] counts = new long[SLOTS];
    Datatype<long[]> everyOther = Datatype.LONG.vector(SLOTS, 1, 2);
    try (var _ = window.lock(owner)) {
      window.get(Buf.of(counts), owner, 1, 1, everyOther);
      window.flush(owner);
      for (int slot = 0; slot < SLOTS; slot++) {
        counts[slot] /= 2;
      }
      window.put(Buf.of(counts), owner, 1, 1, everyOther);
    }
  }
}
