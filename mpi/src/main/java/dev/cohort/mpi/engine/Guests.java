package dev.cohort.mpi.engine;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An engine's peers of other jobs. Each stays for as long as a communicator has it; then it is told
 * goodbye, and forgotten. The public methods take the lock.
 *
 * <p>Operations that name a lost peer fail, though its messages that have come whole can still be
 * received. A sudden loss also breaks each communicator that has the peer, since a rank that learns
 * of it stops doing what the others wait for. Every rank sees such a loss for itself.
 */
public final class Guests {
  /** A peer that stays until it is {@linkplain #unpin unpinned}, and the name of its route. */
  public record Pin(int peer, String route) {}

  /**
   * Each other job gets this fraction of the memory that this job's own early messages may take.
   */
  private static final int EXPECTED_JOBS = 16;

  private final Engine engine;
  private final List<Route> routes = new ArrayList<>();
  private final Map<Integer, Guest> byIndex = new HashMap<>();
  private final Map<Address, Guest> reachable = new HashMap<>();

  /** The communicators that have guests, by context id. */
  private final Map<Integer, Tenancy> tenancies = new HashMap<>();

  /** Those that are closed, but whose operations still run. */
  private final List<Tenancy> closing = new ArrayList<>();

  private final List<Tenancy> broken = new ArrayList<>();

  Guests(Engine engine) {
    this.engine = engine;
  }

  /** Returns the credit that this rank can afford to each of so many more senders. */
  public long creditWindow(int senders) {
    return Math.min(engine.creditWindow, Frames.creditWindow(EXPECTED_JOBS * senders));
  }

  /**
   * Starts to poll a transport. Its ranks are pinned.
   *
   * @param ranks their addresses, by the transport's names for them
   */
  public Route attach(
      Route.Terms terms, Transport transport, Map<Address, Address> ranks, Route.Keeper keeper) {
    var route = new Route(engine, this, terms, transport, keeper);
    engine.perform(
        () -> {
          ranks.forEach((alias, address) -> admit(route, alias, address));
          routes.add(route);
          updateCrowding();
        });
    return route;
  }

  private void admit(Route route, Address alias, Address address) {
    var way = new Peer.Way(route.transport, alias, route.terms.creditWindow());
    var guest = new Guest(engine, this, engine.peers.add(address, way), route);
    route.byAlias.put(alias, guest);
    byIndex.put(guest.peer.index, guest);
    reachable.put(address, guest);
  }

  void detach(Route route) {
    routes.remove(route);
    updateCrowding();
  }

  private void updateCrowding() {
    int neighbors = routes.stream().mapToInt(route -> route.terms.neighbors()).sum();
    engine.waiting.setCrowdedByGuests(
        routes.stream().anyMatch(route -> neighbors > route.terms.spareProcessors()));
  }

  /** Keeps a rank from being forgotten, or returns null if there is no route to it. */
  public @Nullable Pin pin(Address address) {
    return engine.<@Nullable Pin>ask(
        () -> {
          Guest guest = reachable.get(address);
          if (guest == null) {
            return null;
          }
          guest.holds++;
          return new Pin(guest.peer.index, guest.route.terms.name());
        });
  }

  /** Undoes a pin. */
  public void unpin(int peer) {
    engine.perform(() -> letGo(Objects.requireNonNull(byIndex.get(peer))));
  }

  /** Notes a peer's host, if it is a guest. */
  public void locate(int peer, String host) {
    engine.perform(
        () -> {
          Guest guest = byIndex.get(peer);
          if (guest != null) {
            guest.host = host;
          }
        });
  }

  /** Returns a guest's host. One that is forgotten has none, and no call with it can succeed. */
  public String hostOf(int peer) {
    return engine.ask(() -> byIndex.containsKey(peer) ? byIndex.get(peer).host : "");
  }

  /** Keeps the guests of a context until an id is released. A context may grow. */
  public void hold(int id, Context context) {
    engine.perform(
        () -> {
          Tenancy old = tenancies.get(id);
          var tenancy = new Tenancy(engine, id, context, byIndex);
          if (tenancy.guests.isEmpty() || (old != null && !tenancy.covers(old))) {
            return;
          }
          tenancies.put(id, tenancy);
          for (Guest guest : tenancy.guests) {
            guest.holds++;
            Loss loss = guest.peer.loss;
            if (loss != null && loss.sudden) {
              breakUp(tenancy, loss);
            }
          }
          if (old != null) {
            end(old);
          }
        });
  }

  /** Lets go of a context's guests, as soon as its operations are done. */
  public void release(int id) {
    engine.perform(
        () -> {
          Tenancy tenancy = tenancies.get(id);
          if (tenancy != null) {
            closing.add(tenancy);
            releaseFinished();
          }
        });
  }

  /** Returns the error of a context that has a rank that went without a word, or else null. */
  public @Nullable MpiException breachOf(int id) {
    return engine.<@Nullable MpiException>ask(
        () -> {
          Tenancy held = tenancies.get(id);
          return held == null || held.breach == null ? null : held.breach.report();
        });
  }

  /** Returns whether a context has operations that are not done. */
  public boolean isBusy(Context context) {
    return engine.ask(() -> new Tenancy(engine, context.id(), context, byIndex).isBusy());
  }

  /** Tells goodbye to each guest to which nothing is being sent. Returns whether that was all. */
  public boolean leaveAll() {
    return engine.ask(
        () -> {
          for (Guest guest : List.copyOf(byIndex.values())) {
            if (guest.peer.traffic().isEmpty()) {
              guest.leave();
            }
          }
          return byIndex.values().stream().allMatch(guest -> guest.peer.loss != null);
        });
  }

  void releaseFinished() {
    for (Tenancy tenancy : List.copyOf(closing)) {
      if (!tenancy.isBusy()) {
        closing.remove(tenancy);
        tenancies.remove(tenancy.id);
        tenancy.dropUnreceived();
        end(tenancy);
      }
    }
  }

  private void end(Tenancy tenancy) {
    if (broken.remove(tenancy)) {
      tenancy.countBroken(-1);
    }
    tenancy.guests.forEach(this::letGo);
  }

  private void letGo(Guest guest) {
    if (--guest.holds == 0) {
      guest.leave();
      engine
          .early
          .select(message -> message.source == guest.peer.index)
          .forEach(engine.early::remove);
      byIndex.remove(guest.peer.index);
      engine.peers.forget(guest.peer);
      guest.route.wakeKeeper();
    }
  }

  void onLost(Guest guest, Loss loss) {
    reachable.remove(guest.peer.address, guest);
    for (Matchable message : engine.early.select(any -> any.source == guest.peer.index)) {
      if (!((Arrival) message).isWhole()) {
        engine.early.remove(message);
      }
    }
    for (Tenancy tenancy : List.copyOf(tenancies.values())) {
      if (loss.sudden && tenancy.guests.contains(guest)) {
        breakUp(tenancy, loss);
      }
    }
    for (Matchable posted : engine.posted.select(_ -> true)) {
      Loss why = posted.queued ? refusalToWait(posted.source, posted.envelope) : null;
      if (why != null) {
        engine.posted.remove(posted);
        posted.abandon(why, engine);
      }
    }
  }

  private void breakUp(Tenancy tenancy, Loss loss) {
    if (tenancy.breach == null) {
      tenancy.breach = loss;
      broken.add(tenancy);
      tenancy.countBroken(1);
      tenancy.withdrawSends(loss);
    }
  }

  /** Returns why no message will come for a receive or a probe, if that is so. */
  @Nullable Loss refusalToWait(int source, long envelope) {
    Loss own = source == Envelope.ANY ? null : engine.peer(source).loss;
    if (source != Envelope.ANY && broken.isEmpty()) {
      return own;
    }
    Tenancy tenancy = tenancies.get(Envelope.communicator(envelope));
    if (tenancy != null && tenancy.breach != null) {
      return tenancy.breach;
    }
    return tenancy != null && source == Envelope.ANY ? tenancy.lossOfAllPartners() : own;
  }

  /** Returns why a message must not be sent, if that is so. */
  @Nullable Loss refusalToSend(int destination, long envelope) {
    for (int i = 0; i < broken.size(); i++) {
      if (broken.get(i).carries(destination, envelope)) {
        return broken.get(i).breach;
      }
    }
    return engine.peer(destination).loss;
  }

  boolean poll() {
    boolean any = false;
    for (int i = 0; i < routes.size(); i++) {
      any |= routes.get(i).poll();
    }
    return any;
  }

  void rest() {
    for (int i = 0; i < routes.size(); i++) {
      routes.get(i).transport.rest();
    }
  }
}
