import java.nio.Buffer;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Open MPI's API, on the facade or on the original. */
public final class OpenMpiApi implements Api {
  private final Request[] requests = new Request[WINDOW];
  private final Datatype column = Datatype.createVector(MATRIX, 1, MATRIX, MPI.DOUBLE);

  private OpenMpiApi() throws MPIException {
    column.commit();
  }

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Scoreboard.time(new OpenMpiApi(), args);
    MPI.Finalize();
  }

  /** The original's nonblocking calls refuse arrays. */
  @Override
  public Object slot(int count) {
    return Scoreboard.ORIGINAL ? MPI.newDoubleBuffer(count) : new double[count];
  }

  @Override
  public int rank() throws MPIException {
    return MPI.COMM_WORLD.getRank();
  }

  @Override
  public void send(double[] data, int to) throws MPIException {
    MPI.COMM_WORLD.send(data, data.length, MPI.DOUBLE, to, 0);
  }

  @Override
  public void receive(double[] into, int from) throws MPIException {
    MPI.COMM_WORLD.recv(into, into.length, MPI.DOUBLE, from, 0);
  }

  @Override
  public void start(int index, Object slot, int count, boolean sends) throws MPIException {
    if (slot instanceof Buffer direct) {
      requests[index] =
          sends
              ? MPI.COMM_WORLD.iSend(direct, count, MPI.DOUBLE, 1, 1)
              : MPI.COMM_WORLD.iRecv(direct, count, MPI.DOUBLE, 0, 1);
    } else {
      requests[index] =
          sends
              ? MPI.COMM_WORLD.iSend(slot, count, MPI.DOUBLE, 1, 1)
              : MPI.COMM_WORLD.iRecv(slot, count, MPI.DOUBLE, 0, 1);
    }
  }

  @Override
  public void await(int index) throws MPIException {
    requests[index].waitFor();
  }

  @Override
  public void column(double[] matrix, int partner, boolean sends) throws MPIException {
    if (sends) {
      MPI.COMM_WORLD.send(matrix, 1, column, partner, 0);
    } else {
      MPI.COMM_WORLD.recv(matrix, 1, column, partner, 0);
    }
  }

  @Override
  public void barrier() throws MPIException {
    MPI.COMM_WORLD.barrier();
  }

  @Override
  public void broadcast(double[] data, int root) throws MPIException {
    MPI.COMM_WORLD.bcast(data, data.length, MPI.DOUBLE, root);
  }

  @Override
  public void reduce(double[] send, double[] receive, int root) throws MPIException {
    MPI.COMM_WORLD.reduce(send, receive, send.length, MPI.DOUBLE, MPI.SUM, root);
  }

  @Override
  public void allReduce(double[] send, double[] receive) throws MPIException {
    MPI.COMM_WORLD.allReduce(send, receive, send.length, MPI.DOUBLE, MPI.SUM);
  }

  @Override
  public void allGather(double[] send, double[] receive) throws MPIException {
    MPI.COMM_WORLD.allGather(send, send.length, MPI.DOUBLE, receive, send.length, MPI.DOUBLE);
  }

  @Override
  public void allToAll(double[] send, double[] receive) throws MPIException {
    MPI.COMM_WORLD.allToAll(
        send, send.length / 2, MPI.DOUBLE, receive, send.length / 2, MPI.DOUBLE);
  }
}
