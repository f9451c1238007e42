package dev.cohort.contractor.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cohort.contractor.JobRecord;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A real {@link Node} in a {@link Simulation}'s world. */
final class SimulatedNode implements Surroundings {
  final Map<String, List<Integer>> running = new TreeMap<>();

  private final Simulation world;
  private final String name;
  private final int processors;
  private final Set<String> killed = new HashSet<>();
  private final Set<String> wanted = new TreeSet<>();
  private final Set<String> linked = new HashSet<>();
  private final Set<String> down = new HashSet<>();
  private MemoryLedger ledger;
  private @Nullable Node node;

  /** Whether it stays down once it has died. */
  boolean isOff;

  SimulatedNode(Simulation world, String name, int processors) {
    this.world = world;
    this.name = name;
    this.processors = processors;
    ledger = new MemoryLedger(name, world::nodeDies);
  }

  /** Takes a step, and tells whether the node has lived through it. */
  boolean step(Consumer<Node> step) {
    try {
      if (node != null) {
        step.accept(node);
      }
    } catch (MemoryLedger.Death _) {
      die();
    }
    return node != null;
  }

  void die() {
    node = null;
    running.clear();
    List.of(killed, wanted, linked, down).forEach(Set::clear);
    world.noteDeathOf(this);
  }

  void dieAndLoseTheStore() {
    die();
    ledger = new MemoryLedger("another " + name, world::nodeDies);
  }

  void forget(String id) {
    ledger.forget(id);
  }

  /** Adds what may happen next, apart from the ordinary end of a job. */
  void offer(List<Runnable> moves) {
    if (node == null && !isOff) {
      moves.add(this::boot);
    }
    for (String other : wanted) {
      if (!linked.contains(other) && !(down.contains(other) && world.node(other).isOff)) {
        moves.add(() -> call(world.node(other)));
      }
    }
    running.keySet().stream().filter(killed::contains).forEach(id -> moves.add(() -> end(id)));
  }

  void end(String id) {
    running.remove(id);
    step(queue -> queue.ended(id, killed.contains(id) ? 1 : 0, ""));
  }

  /** Hears that a node does not answer, and dials it again only if the queue wants that. */
  void lose(SimulatedNode other) {
    linked.remove(other.name);
    down.add(other.name);
    Peer peer = new Peer(other.name, Simulation.SSH);
    step(
        queue -> {
          queue.unreachable(peer, "no answer");
          if (!queue.stillWants(peer)) {
            wanted.remove(other.name);
            down.remove(other.name);
          }
        });
  }

  /** Returns the record of a job that was submitted here. */
  JobRecord recordOf(String id) {
    Entry sent = ledger.find(new Key(id, Role.SENDER));
    return Objects.requireNonNull(sent != null ? sent : ledger.find(new Key(id, Role.KEEPER)))
        .job();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean isHere(String other) {
    return name.equals(other);
  }

  @Override
  public boolean hasInstalled(String contractor) {
    return false;
  }

  @Override
  public Instant now() {
    return Instant.ofEpochMilli(world.tick());
  }

  @Override
  public long newToken() {
    return world.tick();
  }

  @Override
  public void dial(Peer peer) {
    wanted.add(peer.name());
  }

  @Override
  public void start(Entry entry, List<Integer> granted) {
    assertThat(entry.order().nodes()).contains(name);
    assertThat(Set.copyOf(granted)).hasSize(entry.order().needs().processors());
    assertThat(granted).allMatch(processor -> processor < processors);
    running.values().forEach(others -> assertThat(granted).doesNotContainAnyElementsOf(others));
    assertThat(world.starts.put(entry.id(), name)).as("%s has run before", entry.id()).isNull();
    running.put(entry.id(), granted);
  }

  @Override
  public void kill(String id) {
    killed.add(id);
  }

  @Override
  public void changed(Entry entry) {
    assertThat(ledger.find(entry.key())).isNotNull();
  }

  private void boot() {
    node = new Node(ledger, this, Machine.of(processors, List.of()));
    step(Node::recover);
    step(queue -> queue.hold(false));
  }

  private void call(SimulatedNode other) {
    if (other.node == null) {
      lose(other);
    } else {
      linked.add(other.name);
      Port port = world.connect(this, other);
      Peer peer = new Peer(other.name, Simulation.SSH);
      step(queue -> queue.connected(peer, port, other.ledger.identity()));
    }
  }
}
