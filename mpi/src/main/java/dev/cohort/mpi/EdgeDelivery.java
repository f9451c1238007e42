package dev.cohort.mpi;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Takes the edges of a distributed graph to the ranks at their ends. One reduction tells each rank
 * how many will write to it, so no rank sees the whole graph and no pair talks without cause.
 */
final class EdgeDelivery {
  private static final int FIELDS = 3;

  record Edge(int source, int destination, int weight) {}

  private EdgeDelivery() {}

  /** Returns the edges at the caller, by the rank that gave them and then in that rank's order. */
  static List<Edge> toTheirEnds(Comm parent, String call, List<Edge> given) {
    Map<Integer, List<Edge>> letters = new HashMap<>();
    int[] addressed = new int[parent.size()];
    for (Edge edge : given) {
      for (int end : IntStream.of(edge.source, edge.destination).distinct().toArray()) {
        letters.computeIfAbsent(end, _ -> new ArrayList<>()).add(edge);
        addressed[end] = 1;
      }
    }
    Comm post = parent.unhandled(Creation.duplicate(parent, call));
    try (post) {
      post.reduceScatterBlock(Buf.of(addressed), Op.SUM);
      List<Request> sends = new ArrayList<>();
      letters.forEach((end, edges) -> sends.add(post.async().send(flatten(edges), end, 0)));
      Map<Integer, int[]> received = new TreeMap<>();
      while (received.size() < addressed[0]) {
        Message next = Uninterrupted.matchedProbe(post, Mpi.ANY_SOURCE, 0);
        int[] fields = new int[(int) next.status().count(Datatype.INT)];
        received.put(next.receive(Buf.of(fields)).source(), fields);
      }
      sends.forEach(Request::await);
      List<Edge> own = new ArrayList<>();
      for (int[] fields : received.values()) {
        for (int at = 0; at < fields.length; at += FIELDS) {
          own.add(new Edge(fields[at], fields[at + 1], fields[at + 2]));
        }
      }
      return own;
    } catch (MpiException e) {
      throw parent.raise(call, e);
    }
  }

  private static Buf<int[]> flatten(List<Edge> edges) {
    return Buf.of(
        edges.stream()
            .flatMapToInt(e -> IntStream.of(e.source, e.destination, e.weight))
            .toArray());
  }
}
