import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Mpi;
import java.lang.management.ManagementFactory;

/**
 * Sleeps between barriers for some seconds, and prints the milliseconds of its start and its end.
 * The seconds count from rank 0's "jvm" start, or from the first "barrier".
 */
final class Naps {
  void main(String[] arguments) {
    Mpi.run(
        world -> {
          long[] start = {
            world.rank() == 0 ? ManagementFactory.getRuntimeMXBean().getStartTime() : 0
          };
          world.broadcast(Buf.of(start), 0);
          world.barrier();
          long from = arguments[1].equals("jvm") ? start[0] : System.currentTimeMillis();
          for (long second = 1; second <= Integer.parseInt(arguments[0]); second++) {
            Thread.sleep(Math.max(0, from + 1000 * second - System.currentTimeMillis()));
            world.barrier();
          }
          if (world.rank() == 0) {
            IO.print(start[0]);
            IO.print(' ');
            IO.println(System.currentTimeMillis());
          }
        });
  }
}
