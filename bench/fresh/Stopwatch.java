/** Ends a timed ping-pong. */
final class Stopwatch {
  /** Has rank 0 print the milliseconds since a start. */
  static void report(int rank, long start, boolean allArrived) {
    long nanos = System.nanoTime() - start;
    if (!allArrived) {
      throw new AssertionError("a message was lost");
    }
    if (rank == 0) {
      IO.println(nanos / 1e6);
    }
  }
}
