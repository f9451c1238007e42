package dev.cohort.contractor.queue;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.contractor.Shape;
import dev.cohort.contractor.program.Program;
import dev.cohort.contractor.program.Work;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SequencedMap;

/** Nodes a, b, c and so on, between which a seed decides what happens next, and what fails. */
final class Simulation {
  static final String SSH = "ssh";
  private static final int MOST_MOVES = 100_000;

  final Random random;

  /** The jobs that have started, in that order, with their nodes. */
  final SequencedMap<String, String> starts = new LinkedHashMap<>();

  /** The chance, at each move, that a link breaks. */
  double breaks;

  /** The chance that a node dies on one side of a commit. */
  double deaths;

  private final Map<String, SimulatedNode> nodes = new LinkedHashMap<>();
  private final List<Connection> connections = new ArrayList<>();
  private long ticks;
  private int jobs;

  Simulation(long seed, int... processors) {
    random = new Random(seed);
    for (int count : processors) {
      String name = Character.toString('a' + nodes.size());
      nodes.put(name, new SimulatedNode(this, name, count));
    }
    settle();
  }

  SimulatedNode node(String name) {
    return requireNonNull(nodes.get(name));
  }

  /** Submits a job, and returns its id or, if its node was dead or has died over it, nothing. */
  String submit(String where, int processors, String... list) {
    String id = "job%03d".formatted(jobs++);
    Work work =
        new Work(id, Program.installed(List.of()), false, List.of(), Map.of(), "", false, null);
    Needs needs = new Needs(processors, Shape.SCATTERED, "");
    Order order = new Order(id, tick(), needs, List.of(list), SSH, work);
    return node(where).step(queue -> queue.submit(order)) ? id : "";
  }

  /** Lets some things happen, among them the ends of jobs. */
  void run(int moves) {
    for (int i = 0; i < moves; i++) {
      move(true);
    }
  }

  /** Goes on until all that is left to happen is the end of a job. */
  void settle() {
    exhaust(false);
  }

  /** Goes on, with no more faults, until nothing is left to happen. */
  void finish() {
    breaks = 0;
    deaths = 0;
    exhaust(true);
  }

  long tick() {
    return ++ticks;
  }

  boolean nodeDies() {
    return random.nextDouble() < deaths;
  }

  Port connect(SimulatedNode from, SimulatedNode to) {
    connections.add(new Connection(from, to));
    return connections.getLast().caller;
  }

  void noteDeathOf(SimulatedNode node) {
    connections.forEach(connection -> connection.noteDeathOf(node, random));
  }

  private void exhaust(boolean endsJobs) {
    int moves = 0;
    while (moves < MOST_MOVES && move(endsJobs)) {
      moves++;
    }
    assertThat(moves).as("the nodes come to rest").isLessThan(MOST_MOVES);
  }

  private boolean move(boolean endsJobs) {
    connections.removeIf(Connection::isOver);
    if (!connections.isEmpty() && random.nextDouble() < breaks) {
      connections.get(random.nextInt(connections.size())).cut(random);
    }
    List<Runnable> moves = new ArrayList<>();
    List<Runnable> slow = new ArrayList<>();
    for (Connection connection : connections) {
      // Stale notes linger, so that those of a new link overtake them.
      connection.offer(connection.isAbandoned() ? slow : moves);
    }
    for (SimulatedNode node : nodes.values()) {
      node.offer(moves);
      if (endsJobs) {
        node.running.keySet().forEach(id -> slow.add(() -> node.end(id)));
      }
    }
    if (moves.isEmpty() || random.nextInt(5) == 0) {
      moves.addAll(slow);
    }
    if (!moves.isEmpty()) {
      moves.get(random.nextInt(moves.size())).run();
    }
    return !moves.isEmpty();
  }
}
