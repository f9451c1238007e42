import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Launch;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Status;
import java.util.stream.LongStream;

/**
 * Counts the primes below a limit. The manager spawns workers, which run this same program, and
 * hands each the next range of numbers as soon as it has reported on the last.
 *
 * <pre>cohort run -n 1 examples/Manager.java [workers [limit]]</pre>
 */
final class Manager {
  private static final int WORK = 0;
  private static final int STOP = 1;
  private static final long RANGE = 50_000;

  private Manager() {}

  public static void main(String[] args) {
    int workers = args.length > 0 ? Integer.parseInt(args[0]) : 3;
    long limit = args.length > 1 ? Long.parseLong(args[1]) : 1_000_000;
    Mpi.run(
        world -> {
          Comm manager = world.processes().parent();
          if (manager != null) {
            work(manager);
          } else if (world.rank() == 0) {
            manage(world.self().processes().spawn(Launch.of(Manager.class, workers), 0), limit);
          }
        });
  }

  private static void manage(Comm workers, long limit) {
    long primes = 0;
    long next = 0;
    long[] found = new long[1];
    for (int busy = workers.remoteSize(); busy > 0; ) {
      Status report = workers.receive(Buf.of(found), Mpi.ANY_SOURCE, 0);
      primes += found[0];
      long[] range = {next, Math.min(next + RANGE, limit)};
      workers.send(Buf.of(range), report.source(), next < limit ? WORK : STOP);
      busy -= next < limit ? 0 : 1;
      next = range[1];
    }
    IO.println(workers.remoteSize() + " workers found " + primes + " primes below " + limit);
    workers.disconnect();
  }

  private static void work(Comm manager) {
    long[] range = {0, 0};
    do {
      long found = LongStream.range(range[0], range[1]).filter(Manager::isPrime).count();
      manager.send(Buf.of(new long[] {found}), 0, 0);
    } while (manager.receive(Buf.of(range), 0, Mpi.ANY_TAG).tag() == WORK);
    manager.disconnect();
  }

  private static boolean isPrime(long n) {
    return n > 1
        && LongStream.rangeClosed(2, (long) Math.sqrt((double) n)).allMatch(d -> n % d != 0);
  }
}
