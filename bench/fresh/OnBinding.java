import mpi.MPI;
import mpi.MPIException;

/** The twin of {@link OnCohort} on Open MPI's Java binding. */
public final class OnBinding {
  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    MPI.COMM_WORLD.barrier();
    if (args.length > 0) {
      pingPong(Integer.parseInt(args[0]));
    }
    MPI.Finalize();
  }

  private static void pingPong(int messages) throws MPIException {
    double[] data = {0};
    int rank = MPI.COMM_WORLD.getRank();
    long start = System.nanoTime();
    for (int i = 0; i < messages; i++) {
      if (i % 2 == rank) {
        data[0]++;
        MPI.COMM_WORLD.send(data, 1, MPI.DOUBLE, 1 - rank, 0);
      } else {
        MPI.COMM_WORLD.recv(data, 1, MPI.DOUBLE, 1 - rank, 0);
      }
    }
    Stopwatch.report(rank, start, data[0] == messages);
  }
}
