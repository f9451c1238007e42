import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Mpi;

/** Meets the other rank. With an argument, it then prints the time of so many first messages. */
public final class OnCohort {
  public static void main(String[] args) {
    Mpi.run(
        world -> {
          world.barrier();
          if (args.length > 0) {
            pingPong(world, Integer.parseInt(args[0]));
          }
        });
  }

  private static void pingPong(Comm world, int messages) {
    double[] data = {0};
    int rank = world.rank();
    long start = System.nanoTime();
    for (int i = 0; i < messages; i++) {
      if (i % 2 == rank) {
        data[0]++;
        world.send(Buf.of(data), 1 - rank, 0);
      } else {
        world.receive(Buf.of(data), 1 - rank, 0);
      }
    }
    Stopwatch.report(rank, start, data[0] == messages);
  }
}
