import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.Op;
import dev.cohort.mpi.Request;
import java.util.Map;

/** Cohort's own API. */
public final class OwnApi implements Api {
  private static final Datatype<double[]> COLUMN = Datatype.DOUBLE.vector(MATRIX, 1, MATRIX);

  private final Comm world = Mpi.init();
  private final Request[] requests = new Request[WINDOW];

  /** Times a facade by turns with this API, in one JVM. */
  static void compareWith(Api facade, String[] args) throws Exception {
    new Scoreboard(Map.of("facade", facade, "own", new OwnApi())).run(args);
    Mpi.finish();
  }

  @Override
  public int rank() {
    return world.rank();
  }

  @Override
  public void send(double[] data, int to) {
    world.send(Buf.of(data), to, 0);
  }

  @Override
  public void receive(double[] into, int from) {
    world.receive(Buf.of(into), from, 0);
  }

  @Override
  public void start(int index, Object slot, int count, boolean sends) {
    Buf<double[]> data = Buf.of((double[]) slot);
    requests[index] = sends ? world.async().send(data, 1, 1) : world.async().receive(data, 0, 1);
  }

  @Override
  public void await(int index) {
    requests[index].await();
  }

  @Override
  public void column(double[] matrix, int partner, boolean sends) {
    if (sends) {
      world.send(Buf.of(matrix).at(0, COLUMN), partner, 0);
    } else {
      world.receive(Buf.of(matrix).at(0, COLUMN), partner, 0);
    }
  }

  @Override
  public void barrier() {
    world.barrier();
  }

  @Override
  public void broadcast(double[] data, int root) {
    world.broadcast(Buf.of(data), root);
  }

  @Override
  public void reduce(double[] send, double[] receive, int root) {
    world.reduce(Buf.of(send), Buf.of(receive), Op.SUM, root);
  }

  @Override
  public void allReduce(double[] send, double[] receive) {
    world.allReduce(Buf.of(send), Buf.of(receive), Op.SUM);
  }

  @Override
  public void allGather(double[] send, double[] receive) {
    world.allGather(Buf.of(send), Buf.of(receive));
  }

  @Override
  public void allToAll(double[] send, double[] receive) {
    world.allToAll(Buf.of(send), Buf.of(receive));
  }
}
