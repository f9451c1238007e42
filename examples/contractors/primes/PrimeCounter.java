import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.contractor.Contract;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import java.util.stream.LongStream;

/** The workers of {@code primes}, which share the numbers below each limit that they are given. */
final class PrimeCounter {
  void main() {
    Mpi.run(
        world -> {
          for (long limit = next(world); limit >= 0; limit = next(world)) {
            long mine =
                LongStream.range(2, limit)
                    .filter(n -> n / 2 % world.size() == world.rank() && isPrime(n))
                    .count();
            long all = world.allReduce(mine, Op.SUM);
            if (world.rank() == 0) {
              Contract.current().call("answer", Long.toString(all).getBytes(UTF_8));
            }
          }
        });
  }

  /** Returns the next limit on all ranks, or -1 if there is to be none. */
  private static long next(Comm world) {
    long[] limit = {-1};
    if (world.rank() == 0) {
      String request = new String(Contract.current().call("next", new byte[0]), UTF_8);
      limit[0] = request.equals("stop") ? -1 : Long.parseLong(request);
    }
    world.broadcast(Buf.of(limit), 0);
    return limit[0];
  }

  private static boolean isPrime(long n) {
    return LongStream.rangeClosed(2, (long) Math.sqrt((double) n)).allMatch(d -> n % d != 0);
  }
}
