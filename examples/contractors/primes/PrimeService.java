import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.contractor.Contract;
import dev.cohort.contractor.Message;
import dev.cohort.contractor.Pool;

/**
 * The coordinator of a contractor that counts primes for other jobs. Its workers take each request
 * from the well-known pool through it, and it sends their answer to the pool of the job that asked.
 *
 * <pre>cohort submit examples/contractors/primes</pre>
 */
final class PrimeService {
  private final Contract job = Contract.current();
  private volatile String asker = "";

  void main() {
    job.serve("next", _ -> nextRequest());
    job.serve("answer", this::answer);
    job.startWorkers().join();
  }

  private byte[] nextRequest() {
    try {
      Message request = job.pool(Pool.WELL_KNOWN).receive("primes");
      asker = request.replyTo();
      return request.body();
    } catch (InterruptedException e) {
      return "stop".getBytes(UTF_8);
    }
  }

  private byte[] answer(byte[] count) {
    job.pool(asker).send("counts", count);
    return new byte[0];
  }
}
