import dev.cohort.contractor.Contract;
import dev.cohort.contractor.Pool;

/**
 * Asks the contractor {@code primes} how many primes there are below each power of ten, and then
 * tells it to stop. The two may run on different nodes, and start in either order.
 *
 * <pre>cohort submit --wait examples/contractors/census [NODE ON WHICH primes WAITS]</pre>
 */
final class Census {
  void main(String[] args) throws InterruptedException {
    Contract job = Contract.current();
    Pool requests = job.pool(Pool.WELL_KNOWN + (args.length > 0 ? "@" + args[0] : ""));
    for (long limit = 10; limit <= 100_000; limit *= 10) {
      requests.send("primes", Long.toString(limit));
      IO.println(job.pool().receive("counts").text() + " primes below " + limit);
    }
    requests.send("primes", "stop");
  }
}
