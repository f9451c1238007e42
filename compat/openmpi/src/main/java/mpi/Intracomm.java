package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.compat.Lists;
import dev.cohort.mpi.DistGraphComm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator of one group. Topologies keep the ranks in their order. */
public non-sealed class Intracomm extends CommProcesses {
  Intracomm(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /**
   * Returns one of Cohort's own communicators in this API, with its topology. Errors are thrown.
   */
  public static Intracomm of(dev.cohort.mpi.Comm comm) {
    if (comm.isInter()) {
      throw new IllegalArgumentException("this is an intercommunicator; use Intercomm.of");
    }
    return switch (comm) {
      case dev.cohort.mpi.CartComm _ -> new CartComm(comm, MPI.ERRORS_RETURN);
      case dev.cohort.mpi.GraphComm _, DistGraphComm _ -> new GraphComm(comm, MPI.ERRORS_RETURN);
      default -> new Intracomm(comm, MPI.ERRORS_RETURN);
    };
  }

  /** As {@link #dup}, with an unchecked exception. */
  @Override
  public Intracomm clone() {
    return Guard.unchecked(this::dup);
  }

  @Override
  public Intracomm dup() throws MPIException {
    return duplicateInto(blank(), MPI.INFO_NULL);
  }

  @Override
  public Intracomm iDup() throws MPIException {
    return startDuplicateInto(blank());
  }

  @Override
  public Intracomm dupWithInfo(Info info) throws MPIException {
    return duplicateInto(blank(), info);
  }

  private Intracomm blank() {
    return new Intracomm(null, guard.handler);
  }

  /** {@code MPI_Comm_split}. */
  public final Intracomm split(int colour, int key) throws MPIException {
    return new Intracomm(make(() -> core().split(DIALECT.colorIn(colour), key)), guard.handler);
  }

  /** {@code MPI_Comm_split_type}. */
  public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
    if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
      throw guard.raise(
          new MpiException(ErrorClass.ARG, "split type " + splitType + " is not Comm.TYPE_SHARED"));
    }
    var shared = new Intracomm(make(() -> core().splitShared(key)), guard.handler);
    Intracomm willing = shared.split(splitType, 0);
    shared.free();
    return willing;
  }

  /** {@code MPI_Comm_create}. */
  public final Intracomm create(Group group) throws MPIException {
    return new Intracomm(make(() -> core().create(group.core())), guard.handler);
  }

  /** {@code MPI_Comm_create_group}. */
  public final Intracomm createGroup(Group group, int tag) throws MPIException {
    return new Intracomm(make(() -> core().createGroup(group.core(), tag)), guard.handler);
  }

  /** {@code MPI_Cart_create}. */
  public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    return new CartComm(
        make(() -> core().cartesian(dims, Arrays.copyOf(periods, dims.length))), guard.handler);
  }

  /** {@code MPI_Graph_create}. */
  public final GraphComm createGraph(int[] index, int[] edges, boolean reorder)
      throws MPIException {
    return new GraphComm(make(() -> core().graph(index, Lists.edges(index, edges))), guard.handler);
  }

  /** {@code MPI_Dist_graph_create}. */
  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder)
      throws MPIException {
    return new GraphComm(
        make(() -> distributed(sources, degrees, destinations, weights)), guard.handler);
  }

  /** With no weights: {@code MPI_Dist_graph_create}. */
  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
      throws MPIException {
    return new GraphComm(
        make(() -> distributed(sources, degrees, destinations, null)), guard.handler);
  }

  /** {@code MPI_Dist_graph_create_adjacent}. */
  public final GraphComm createDistGraphAdjacent(
      int[] sources,
      int[] sourceWeights,
      int[] destinations,
      int[] destWeights,
      Info info,
      boolean reorder)
      throws MPIException {
    return new GraphComm(
        make(
            () ->
                core()
                    .adjacentGraph(
                        sources,
                        Lists.atMost(sources.length, sourceWeights),
                        destinations,
                        Lists.atMost(destinations.length, destWeights))),
        guard.handler);
  }

  /** With no weights: {@code MPI_Dist_graph_create_adjacent}. */
  public final GraphComm createDistGraphAdjacent(
      int[] sources, int[] destinations, Info info, boolean reorder) throws MPIException {
    return new GraphComm(make(() -> core().adjacentGraph(sources, destinations)), guard.handler);
  }

  /** {@code MPI_Scan}. */
  public final void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    guard.run(
        () ->
            core()
                .scan(
                    Memory.operand(sendbuf, count, type, recvbuf),
                    Memory.view(recvbuf, count, type),
                    op.on(type)));
  }

  /** {@code MPI_Iscan}. */
  public final Request iScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  /** The same, for arrays too. */
  public final Request iScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .scan(
                    Memory.operand(sendbuf, count, type, recvbuf),
                    Memory.view(recvbuf, count, type),
                    op.on(type)));
  }

  /** In place: {@code MPI_Scan}. */
  public final void scan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    guard.run(() -> core().scan(Memory.view(buf, count, type), op.on(type)));
  }

  /** In place: {@code MPI_Iscan}. */
  public final Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iScan((Object) buf, count, type, op);
  }

  /** The same, for arrays too. */
  public final Request iScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return guard.start(() -> async().scan(Memory.view(buf, count, type), op.on(type)));
  }

  /** {@code MPI_Exscan}. */
  public final void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    guard.run(
        () ->
            core()
                .exclusiveScan(
                    Memory.operand(sendbuf, count, type, recvbuf),
                    Memory.view(recvbuf, count, type),
                    op.on(type)));
  }

  /** {@code MPI_Iexscan}. */
  public final Request iExScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  /** The same, for arrays too. */
  public final Request iExScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .exclusiveScan(
                    Memory.operand(sendbuf, count, type, recvbuf),
                    Memory.view(recvbuf, count, type),
                    op.on(type)));
  }

  /** In place: {@code MPI_Exscan}. */
  public final void exScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    guard.run(() -> core().exclusiveScan(Memory.view(buf, count, type), op.on(type)));
  }

  /** In place: {@code MPI_Iexscan}. */
  public final Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iExScan((Object) buf, count, type, op);
  }

  /** The same, for arrays too. */
  public final Request iExScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return guard.start(() -> async().exclusiveScan(Memory.view(buf, count, type), op.on(type)));
  }

  final dev.cohort.mpi.@Nullable Comm make(Supplier<dev.cohort.mpi.@Nullable Comm> call)
      throws MPIException {
    return guard.get(call);
  }

  /** Cohort takes a source for each edge. */
  private DistGraphComm distributed(
      int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
    int[] starts =
        IntStream.range(0, sources.length)
            .flatMap(i -> IntStream.range(0, degrees[i]).map(_ -> sources[i]))
            .toArray();
    int edges = Math.min(starts.length, destinations.length);
    return core()
        .distributedGraph(
            starts,
            Arrays.copyOf(destinations, edges),
            weights == null ? null : Arrays.copyOf(weights, edges));
  }
}
