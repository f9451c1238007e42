package dev.cohort.mpi.dynamic;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.engine.Route;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Daemon;
import dev.cohort.mpi.transport.route.Crossing;
import dev.cohort.mpi.transport.tcp.Card;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one rank's transport to the ranks that one {@link Introduction} has brought it. Its thread
 * looks out for those that die, and takes all down when the last has gone.
 */
final class Bridge implements Route.Keeper {
  private static final Duration GLANCE = Duration.ofMillis(100);

  final Crossing crossing;

  private final Relations relations;
  private final @Nullable Children children;
  private final Daemon thread = new Daemon("cohort-bridge", this::keep);

  /** Shared memory does not tell when a rank dies, as a socket does. */
  private final Map<Address, Presence> neighbors = new HashMap<>();

  /** The ranks that have gone, and why, until the engine is told. */
  private final Map<Address, String> gone = new ConcurrentHashMap<>();

  private @Nullable Presence own;
  private @Nullable Route route;
  private volatile boolean ending;

  Bridge(Relations relations, @Nullable Children children) {
    this.relations = relations;
    this.children = children;
    crossing = new Crossing(relations.router);
  }

  void show(Path presence) throws IOException {
    own = Presence.show(presence);
  }

  void watch(Address alias, Path presence) throws IOException {
    neighbors.put(alias, Presence.watch(presence));
  }

  /** Reaches the ranks that are watched through a shared file. */
  void openMemory(Path file, Address self, List<Address> members) {
    crossing.openMemory(file, self, members, neighbors.keySet());
    if (relations.router.settings().verbose()) {
      System.err.println(
          "cohort: rank %d shares memory with ranks %s of the other job"
              .formatted(
                  relations.self.rank(),
                  neighbors.keySet().stream().map(Address::rank).sorted().toList()));
    }
  }

  /** Hands the transport to the engine. */
  Route attach(Route.Terms terms, Map<Address, Address> ranks) {
    Route attached = relations.engine.guests().attach(terms, crossing, ranks, this);
    route = attached;
    relations.bridges.add(this);
    thread.start();
    return attached;
  }

  /** Connects now to all that share no memory, since only a socket shows that such a rank dies. */
  void dial(Route route, Map<Address, String> cards) {
    List<Address> distant = new ArrayList<>();
    cards.forEach(
        (alias, card) -> {
          if (!crossing.isNear(alias)) {
            crossing.introduce(alias, Card.parse(card));
            distant.add(alias);
          }
        });
    relations.await(
        () -> {
          distant.removeIf(route::reach);
          return distant.isEmpty();
        });
  }

  void onEstablished() {
    if (children != null) {
      children.onMet();
    }
  }

  void onIntroductionOver() {
    crossing.stopListening();
    if (route == null) {
      takeDown();
    }
  }

  @Override
  public void onLost(Address alias, MpiException cause) {
    gone.put(alias, String.valueOf(cause.getMessage()));
    wake();
  }

  @Override
  public void wake() {
    thread.unpark();
  }

  private void keep() {
    Route route = Objects.requireNonNull(this.route);
    boolean leftInOrder = false;
    try {
      carry(route);
      if (children != null) {
        while (!ending && route.isUsed() && children.mayFail()) {
          LockSupport.parkNanos(GLANCE.toNanos());
        }
        leftInOrder = !route.hasReportedFailure();
      }
    } catch (MpiException ignored) {
      // The engine has stopped, and its callers hear why.
    } finally {
      if (children != null) {
        children.letGo(leftInOrder);
      }
      relations.bridges.remove(this);
    }
  }

  private void carry(Route route) {
    try {
      while (!route.isSilent()) {
        LockSupport.parkNanos(GLANCE.toNanos());
        noteTheDead();
        for (Address alias : List.copyOf(gone.keySet())) {
          String why = String.valueOf(gone.remove(alias));
          route.lose(
              alias, route.hasParted(alias) || children == null ? why : children.explain(why));
        }
      }
    } catch (MpiException stopped) {
      crossing.abandon();
      throw stopped;
    } finally {
      route.detach();
      takeDown();
    }
  }

  private void noteTheDead() {
    for (var each = neighbors.entrySet().iterator(); each.hasNext(); ) {
      var neighbor = each.next();
      if (neighbor.getValue().isGone()) {
        gone.put(neighbor.getKey(), "it has been killed, or its job has failed");
        neighbor.getValue().close();
        each.remove();
      }
    }
  }

  private void takeDown() {
    neighbors.values().forEach(Presence::close);
    if (own != null) {
      own.close();
    }
    crossing.close();
  }

  /** Waits until all is down. The rank must have left its guests, or its engine have stopped. */
  void join() {
    ending = true;
    thread.join();
  }
}
