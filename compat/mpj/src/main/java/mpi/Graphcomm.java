package mpi;

import dev.cohort.mpi.GraphComm;

/** A communicator whose ranks are the nodes of a graph. */
public class Graphcomm extends Intracomm {
  private final GraphComm graph;

  Graphcomm(GraphComm graph) {
    super(graph);
    this.graph = graph;
  }

  /** {@code MPI_Graph_get}. */
  public GraphParms Get() throws MPIException {
    var parms = new GraphParms();
    parms.index = graph.index();
    parms.edges = graph.edges();
    return parms;
  }

  /** {@code MPI_Graph_neighbors}. */
  public int[] Neighbours(int rank) throws MPIException {
    return Errhandler.get(() -> graph.neighborsOf(rank));
  }

  /** {@code MPI_Graph_map}. */
  public int Map(int[] index, int[] edges) throws MPIException {
    return MPI.DIALECT.placeIn(index.length, Rank());
  }

  /** {@code MPI_Topo_test}. */
  @Override
  public int Topo_test() throws MPIException {
    return MPI.GRAPH;
  }
}
