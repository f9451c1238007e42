package dev.cohort.conformance;

import static dev.cohort.conformance.Fixtures.assertRefused;
import static dev.cohort.conformance.Fixtures.assertSame;
import static dev.cohort.conformance.Fixtures.one;
import static dev.cohort.conformance.Fixtures.pattern;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.CartComm;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import dev.cohort.mpi.DistGraphComm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.GraphComm;
import dev.cohort.mpi.Mpi;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Graph topologies, and the neighbourhood collectives against a list of all edges. */
class NeighborhoodTest {
  /** An edge, with a number that both its ends know. */
  private record Edge(int from, int to, int id) {}

  /** A rank's edges in the order of their blocks. */
  private record Ends(List<Edge> in, List<Edge> out) {
    static Ends of(int rank, List<Edge> all) {
      return new Ends(
          all.stream().filter(e -> e.to == rank).toList(),
          all.stream().filter(e -> e.from == rank).toList());
    }
  }

  /** A block for each edge, with gaps between its values if the stride is above 1. */
  private record Side(List<Edge> edges, ToIntFunction<Edge> count, int stride) {
    long[] fill(BiFunction<Edge, Integer, long[]> values) {
      long[] array = new long[stride * edges.stream().mapToInt(count).sum()];
      int at = 0;
      for (Edge edge : edges) {
        for (long value : values.apply(edge, count.applyAsInt(edge))) {
          array[stride * at++] = value;
        }
      }
      return array;
    }

    Buf<long[]> buf(long[] array) {
      return Buf.of(array).at(0, array.length / stride, Datatype.LONG.resized(0, 8L * stride));
    }

    Blocks<long[]> blocks(long[] array) {
      return Blocks.of(buf(array), edges.stream().mapToLong(count::applyAsInt).toArray());
    }

    Blocks<long[]> typedBlocks(long[] array) {
      List<Buf<long[]>> views = new ArrayList<>();
      long at = 0;
      for (int values : each(edges, count)) {
        views.add(Buf.of(array).at(at, Datatype.LONG.vector(values, 1, stride)));
        at += (long) values * stride;
      }
      return Blocks.of(views);
    }
  }

  private enum Form {
    GATHER,
    GATHERV,
    ALL,
    ALLV,
    ALLW
  }

  private static int[] each(List<Edge> edges, ToIntFunction<Edge> field) {
    return edges.stream().mapToInt(field).toArray();
  }

  private static void checkCollectives(Comm comm, Ends ends, int unit) {
    for (Style style : Style.values()) {
      for (Form form : Form.values()) {
        check(comm, ends, style, form, unit, 1 + (comm.rank() + style.ordinal()) % 2);
      }
    }
  }

  private static void check(Comm comm, Ends ends, Style style, Form form, int unit, int stride) {
    boolean gathers = form == Form.GATHER || form == Form.GATHERV;
    ToIntFunction<Edge> seed = edge -> gathers ? edge.from : edge.id;
    ToIntFunction<Edge> count =
        edge ->
            form == Form.GATHER || form == Form.ALL
                ? unit
                : unit * Math.floorMod(seed.applyAsInt(edge), 3);
    var out = new Side(gathers ? List.of(new Edge(comm.rank(), 0, 0)) : ends.out, count, stride);
    var in = new Side(ends.in, count, 3 - stride);
    long[] sent = out.fill((edge, n) -> pattern(seed.applyAsInt(edge), n));
    long[] got = in.fill((_, n) -> pattern(-1, n));
    style.run(
        comm,
        on ->
            switch (form) {
              case GATHER -> on.neighborAllGather(out.buf(sent), in.buf(got));
              case GATHERV -> on.neighborAllGatherv(out.buf(sent), in.blocks(got));
              case ALL -> on.neighborAllToAll(out.buf(sent), in.buf(got));
              case ALLV -> on.neighborAllToAllv(out.blocks(sent), in.blocks(got));
              case ALLW -> on.neighborAllToAllw(out.typedBlocks(sent), in.typedBlocks(got));
            });
    assertSame(
        got, in.fill((e, n) -> pattern(e.from == Mpi.PROC_NULL ? -1 : seed.applyAsInt(e), n)));
  }

  private static Ends ends(CartComm grid) {
    var ends = new Ends(new ArrayList<>(), new ArrayList<>());
    int sides = 2 * grid.dims().length;
    for (int side = 0; side < sides; side++) {
      int peer = grid.shift(side / 2, side % 2 == 0 ? -1 : 1).destination();
      ends.out.add(new Edge(grid.rank(), peer, grid.rank() * sides + side));
      ends.in.add(new Edge(peer, grid.rank(), peer * sides + (side ^ 1)));
    }
    return ends;
  }

  private static List<Edge> randomEdges(int nodes, int seed) {
    var random = new Random(seed);
    List<Edge> edges = new ArrayList<>();
    while (edges.size() < seed * nodes) {
      int from = random.nextInt(nodes);
      int to = random.nextInt(nodes);
      do {
        edges.add(new Edge(from, to, edges.size()));
      } while (random.nextInt(4) == 0);
    }
    return edges;
  }

  @MpiTest(ranks = {1, 2, 3, 4, 5, 6, 7, 8, 9})
  void onMeshesAndTori(Comm world) {
    for (boolean wraps : new boolean[] {false, true}) {
      CartComm grid = requireNonNull(world.cartesian(new int[2], new boolean[] {wraps, wraps}));
      checkCollectives(grid, ends(grid), 2);
    }
    CartComm cube = requireNonNull(world.cartesian(new int[3], new boolean[] {true, false, true}));
    checkCollectives(cube, ends(cube), 0);
    checkCollectives(cube, ends(cube), world.size() == 2 ? 17_000 : 7);
    checkCollectives(cube.sub(false, false, false), Ends.of(0, List.of()), 1);
  }

  @MpiTest(ranks = {1, 2, 3, 4, 5, 6, 7, 8, 9})
  void onDistributedGraphs(Comm world) {
    for (int seed : new int[] {0, 3}) {
      List<Edge> all = new ArrayList<>(randomEdges(world.size(), seed));
      all.sort(Comparator.comparingInt(edge -> edge.id % world.size()));
      List<Edge> given = all.stream().filter(e -> e.id % world.size() == world.rank()).toList();
      Ends ends = Ends.of(world.rank(), all);
      boolean weighted = seed % 2 == 1;
      int[] sources = each(ends.in, Edge::from);
      int[] destinations = each(ends.out, Edge::to);
      DistGraphComm adjacent =
          weighted
              ? world.adjacentGraph(
                  sources, each(ends.in, Edge::id), destinations, each(ends.out, Edge::id))
              : world.adjacentGraph(sources, destinations);
      DistGraphComm general =
          world.distributedGraph(
              each(given, Edge::from),
              each(given, Edge::to),
              weighted ? each(given, Edge::id) : null);
      for (DistGraphComm graph : List.of(adjacent, general.duplicate())) {
        ToIntFunction<Edge> weight = edge -> weighted ? edge.id : 1;
        assertThat(graph.isWeighted()).isEqualTo(weighted);
        assertThat(graph.sources()).isEqualTo(sources);
        assertThat(graph.destinations()).isEqualTo(destinations);
        assertThat(graph.sourceWeights()).isEqualTo(each(ends.in, weight));
        assertThat(graph.destinationWeights()).isEqualTo(each(ends.out, weight));
        checkCollectives(graph, ends, 3);
      }
    }
  }

  @MpiTest(ranks = {1, 2, 3, 4, 5, 6, 7, 8, 9})
  void onWholeGraphs(Comm world) {
    int nodes = Math.max(1, world.size() - 1);
    List<Edge> all = new ArrayList<>();
    for (Edge edge : randomEdges(nodes, 2)) {
      all.add(new Edge(edge.from, edge.to, all.size()));
      all.add(new Edge(edge.to, edge.from, all.size()));
    }
    int[] index =
        IntStream.range(0, nodes)
            .map(node -> (int) all.stream().filter(e -> e.from <= node).count())
            .toArray();
    int[] edges =
        all.stream().sorted(Comparator.comparingInt(Edge::from)).mapToInt(Edge::to).toArray();
    GraphComm graph = world.graph(index, edges);
    assertThat(graph != null).isEqualTo(world.rank() < nodes);
    if (graph != null) {
      assertThat(graph.index()).isEqualTo(index);
      assertThat(graph.edges()).isEqualTo(edges);
      for (int node = 0; node < nodes; node++) {
        assertThat(graph.neighborsOf(node)).isEqualTo(each(Ends.of(node, all).out, Edge::to));
      }
      checkCollectives(graph.duplicate(), Ends.of(graph.rank(), all), 3);
    }
    assertThat(world.graph(new int[0], new int[0])).isNull();
  }

  @MpiTest
  void badGraphsAreNamed(Comm world) {
    int[] first = {0};
    assertRefused(ErrorClass.TOPOLOGY, () -> world.neighborAllGather(one(1), one(2)));
    assertRefused(ErrorClass.ARG, () -> world.graph(new int[3], new int[0]), "3 nodes");
    assertRefused(ErrorClass.ARG, () -> world.graph(new int[] {1, 0}, first), "from 1 to 0");
    assertRefused(ErrorClass.ARG, () -> world.graph(new int[] {4}, first), "not 4");
    assertRefused(ErrorClass.RANK, () -> world.adjacentGraph(first, new int[] {5}), "has 5");
    assertRefused(ErrorClass.ARG, () -> world.adjacentGraph(first, first, first, null), "null");
    assertRefused(ErrorClass.ARG, () -> world.distributedGraph(first, first, new int[] {-3}), "-3");
    int[] weights = world.rank() == 0 ? first : null;
    assertRefused(ErrorClass.ARG, () -> world.distributedGraph(first, first, weights), "1 of 2");
    GraphComm oneWay = requireNonNull(world.graph(new int[] {0, 1}, first));
    assertRefused(ErrorClass.TOPOLOGY, () -> oneWay.neighborAllGather(one(1), one(2)), "0 and 1");
    assertRefused(ErrorClass.RANK, () -> oneWay.neighborsOf(2), "rank 2");
  }

  @MpiTest(ranks = 2)
  void makingADistributedGraphOutlastsAnInterrupt(Comm world) {
    // Rank 1 takes a while to send so many edges, and so rank 0 must wait for them.
    int edges = 100_000;
    int[] sources = new int[world.rank() * edges];
    int[] destinations = new int[sources.length];
    Arrays.fill(destinations, 1);
    Thread.currentThread().interrupt();
    try (DistGraphComm graph = world.distributedGraph(sources, destinations, null)) {
      assertThat(Thread.interrupted()).isTrue();
      assertThat(world.rank() == 0 ? graph.destinations() : graph.sources()).hasSize(edges);
    }
  }
}
