import java.util.function.Consumer;

/** Runs a program on one thread, or on two if the property {@code ranks} says so. */
final class Mpi {
  static final int PROC_NULL = -1;

  static void run(Consumer<Comm> program) {
    int size = Integer.getInteger("ranks", 1);
    for (int each = 0; each < size; each++) {
      int rank = each;
      // Each thread makes its own ends, so that no cache line holds both ranks' counters.
      Thread.ofPlatform()
          .uncaughtExceptionHandler(Mpi::fail)
          .start(() -> program.accept(new Comm(rank, size, new Pipe(rank), new Pipe(1 - rank))));
    }
  }

  static double time() {
    return System.nanoTime() / 1e9;
  }

  private static void fail(Thread rank, Throwable cause) {
    cause.printStackTrace();
    System.exit(1);
  }
}
