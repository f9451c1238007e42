package mpi;

/** A graph: {@code MPI_Graph_get}. */
public class GraphParms {
  public int[] index = {};
  public int[] edges = {};

  public GraphParms() {}
}
