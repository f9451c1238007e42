package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.mpi.DistGraphComm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks are the nodes of a graph, which may be distributed. */
public final class GraphComm extends Intracomm {
  GraphComm(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /** As {@link #dup}, with an unchecked exception. */
  @Override
  public GraphComm clone() {
    return Guard.unchecked(this::dup);
  }

  @Override
  public GraphComm dup() throws MPIException {
    return duplicateInto(blank(), MPI.INFO_NULL);
  }

  @Override
  public GraphComm iDup() throws MPIException {
    return startDuplicateInto(blank());
  }

  @Override
  public GraphComm dupWithInfo(Info info) throws MPIException {
    return duplicateInto(blank(), info);
  }

  private GraphComm blank() {
    return new GraphComm(null, guard.handler);
  }

  /** {@code MPI_Graph_get}. */
  public GraphParms getDims() throws MPIException {
    var graph = as(dev.cohort.mpi.GraphComm.class);
    return new GraphParms(graph.index(), graph.edges());
  }

  /** {@code MPI_Graph_neighbors}. */
  public int[] getNeighbors(int rank) throws MPIException {
    var graph = as(dev.cohort.mpi.GraphComm.class);
    return guard.get(() -> graph.neighborsOf(rank));
  }

  /** {@code MPI_Dist_graph_neighbors}. */
  public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
    DistGraphComm graph = as(DistGraphComm.class);
    return new DistGraphNeighbors(
        graph.sources(),
        graph.sourceWeights(),
        graph.destinations(),
        graph.destinationWeights(),
        graph.isWeighted());
  }

  /** {@code MPI_Graph_map}. */
  public int map(int[] index, int[] edges) throws MPIException {
    return DIALECT.placeIn(index.length, getRank());
  }

  private <G> G as(Class<G> kind) throws MPIException {
    if (!kind.isInstance(cohort())) {
      throw guard.raise(
          new MpiException(ErrorClass.TOPOLOGY, "the topology is no " + kind.getSimpleName()));
    }
    return kind.cast(cohort());
  }
}
