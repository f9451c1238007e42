package dev.cohort.mpi;

import dev.cohort.mpi.EdgeDelivery.Edge;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.plan.Neighbors;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks each know their own edges of a directed graph. See {@link
 * Comm#adjacentGraph} and {@link Comm#distributedGraph}. A neighbourhood collective has blocks in
 * the order of {@link #sources} and {@link #destinations}, and repeated edges match in that order.
 */
public final class DistGraphComm extends Comm {
  private final List<Edge> incoming;
  private final List<Edge> outgoing;
  private final boolean weighted;

  private DistGraphComm(
      Comm parent, Context context, List<Edge> incoming, List<Edge> outgoing, boolean weighted) {
    super(parent.owner, context, parent);
    this.incoming = incoming;
    this.outgoing = outgoing;
    this.weighted = weighted;
  }

  static DistGraphComm adjacent(
      Comm parent,
      int[] sources,
      int @Nullable [] sourceWeights,
      int[] destinations,
      int @Nullable [] destinationWeights) {
    var checks = TopologyChecks.creating(parent, "adjacentGraph");
    int[] from = checks.ranks("sources", sources, parent.size());
    int[] to = checks.ranks("destinations", destinations, parent.size());
    boolean weighted = sourceWeights != null;
    if (weighted != (destinationWeights != null)) {
      throw checks.fail(ErrorClass.ARG, "only one of sourceWeights and destinationWeights is null");
    }
    int[] in = checks.weights("sourceWeights", sourceWeights, from.length);
    int[] out = checks.weights("destinationWeights", destinationWeights, to.length);
    int me = parent.rank();
    return new DistGraphComm(
        parent,
        Creation.duplicate(parent, checks.call()),
        IntStream.range(0, in.length).mapToObj(i -> new Edge(from[i], me, in[i])).toList(),
        IntStream.range(0, out.length).mapToObj(i -> new Edge(me, to[i], out[i])).toList(),
        weighted);
  }

  static DistGraphComm general(
      Comm parent, int[] sources, int[] destinations, int @Nullable [] weights) {
    if (Interception.sees(parent)) {
      return Interception.around(
          parent,
          "distributedGraph",
          Interceptor.Mode.BLOCKING,
          () -> general(parent, sources, destinations, weights));
    }
    var checks = TopologyChecks.creating(parent, "distributedGraph");
    int[] from = checks.ranks("sources", sources, parent.size());
    int[] to = checks.ranks("destinations", destinations, parent.size());
    checks.length("destinations", to.length, from.length);
    int[] each = checks.weights("weights", weights, from.length);
    List<Edge> given =
        IntStream.range(0, to.length).mapToObj(i -> new Edge(from[i], to[i], each[i])).toList();
    List<Edge> own = EdgeDelivery.toTheirEnds(parent, checks.call(), given);
    // Only now is it known that all ranks are in this call, and not in an allReduce of the user's.
    int weighing = parent.allReduce(weights == null ? 0 : 1, Op.SUM);
    if (weighing != 0 && weighing != parent.size()) {
      throw checks.fail(
          ErrorClass.ARG, "only " + weighing + " of " + parent.size() + " ranks gave weights");
    }
    return new DistGraphComm(
        parent,
        Creation.duplicate(parent, checks.call()),
        own.stream().filter(edge -> edge.destination() == parent.rank()).toList(),
        own.stream().filter(edge -> edge.source() == parent.rank()).toList(),
        weights != null);
  }

  /** Returns the ranks with an edge to the caller: {@code MPI_Dist_graph_neighbors}. */
  public int[] sources() {
    return each(incoming, Edge::source);
  }

  /** Returns the ranks with an edge from the caller: {@code MPI_Dist_graph_neighbors}. */
  public int[] destinations() {
    return each(outgoing, Edge::destination);
  }

  /** Returns whether the edges were given weights: {@code MPI_Dist_graph_neighbors_count}. */
  public boolean isWeighted() {
    return weighted;
  }

  /** Returns the weights of the edges from the {@link #sources}, which are 1 if none were given. */
  public int[] sourceWeights() {
    return each(incoming, Edge::weight);
  }

  /** Returns the weights of the edges to the {@link #destinations}, likewise. */
  public int[] destinationWeights() {
    return each(outgoing, Edge::weight);
  }

  private static int[] each(List<Edge> edges, ToIntFunction<Edge> field) {
    return edges.stream().mapToInt(field).toArray();
  }

  @Override
  public DistGraphComm duplicate() {
    return (DistGraphComm) super.duplicate();
  }

  @Override
  Comm sibling(Context other) {
    return new DistGraphComm(this, other, incoming, outgoing, weighted);
  }

  @Override
  Neighbors neighbors() {
    return new Neighbors(
        incoming.stream().map(Edge::source).toList(),
        outgoing.stream().map(Edge::destination).toList(),
        false);
  }
}
