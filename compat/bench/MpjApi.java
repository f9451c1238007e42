import mpi.Datatype;
import mpi.MPI;
import mpi.Request;

/** MPJ Express's API, on the facade or on the original. */
public final class MpjApi implements Api {
  private final Request[] requests = new Request[WINDOW];
  private final Datatype column = Datatype.Vector(MATRIX, 1, MATRIX, MPI.DOUBLE);

  public static void main(String[] args) throws Exception {
    String[] own = MPI.Init(args);
    Scoreboard.time(new MpjApi(), own);
    MPI.Finalize();
  }

  @Override
  public int rank() {
    return MPI.COMM_WORLD.Rank();
  }

  @Override
  public void send(double[] data, int to) {
    MPI.COMM_WORLD.Send(data, 0, data.length, MPI.DOUBLE, to, 0);
  }

  @Override
  public void receive(double[] into, int from) {
    MPI.COMM_WORLD.Recv(into, 0, into.length, MPI.DOUBLE, from, 0);
  }

  @Override
  public void start(int index, Object slot, int count, boolean sends) {
    requests[index] =
        sends
            ? MPI.COMM_WORLD.Isend(slot, 0, count, MPI.DOUBLE, 1, 1)
            : MPI.COMM_WORLD.Irecv(slot, 0, count, MPI.DOUBLE, 0, 1);
  }

  @Override
  public void await(int index) {
    requests[index].Wait();
  }

  @Override
  public void column(double[] matrix, int partner, boolean sends) {
    if (sends) {
      MPI.COMM_WORLD.Send(matrix, 0, 1, column, partner, 0);
    } else {
      MPI.COMM_WORLD.Recv(matrix, 0, 1, column, partner, 0);
    }
  }

  @Override
  public void barrier() {
    MPI.COMM_WORLD.Barrier();
  }

  @Override
  public void broadcast(double[] data, int root) {
    MPI.COMM_WORLD.Bcast(data, 0, data.length, MPI.DOUBLE, root);
  }

  @Override
  public void reduce(double[] send, double[] receive, int root) {
    MPI.COMM_WORLD.Reduce(send, 0, receive, 0, send.length, MPI.DOUBLE, MPI.SUM, root);
  }

  @Override
  public void allReduce(double[] send, double[] receive) {
    MPI.COMM_WORLD.Allreduce(send, 0, receive, 0, send.length, MPI.DOUBLE, MPI.SUM);
  }

  @Override
  public void allGather(double[] send, double[] receive) {
    MPI.COMM_WORLD.Allgather(send, 0, send.length, MPI.DOUBLE, receive, 0, send.length, MPI.DOUBLE);
  }

  @Override
  public void allToAll(double[] send, double[] receive) {
    MPI.COMM_WORLD.Alltoall(
        send, 0, send.length / 2, MPI.DOUBLE, receive, 0, send.length / 2, MPI.DOUBLE);
  }
}
