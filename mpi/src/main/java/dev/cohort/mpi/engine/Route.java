package dev.cohort.mpi.engine;

import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.FrameHandler;
import dev.cohort.mpi.transport.Source;
import dev.cohort.mpi.transport.Transport;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * A transport to ranks of other jobs, as the engine has it. The public methods take the lock, and
 * name those ranks as the transport does.
 */
public final class Route {
  /** No lane holds more frames. */
  private static final int MOST_UNREAD = 4096;

  /** Owns a route's transport. It is called under the engine's lock. */
  public interface Keeper {
    /** Hears that the transport has lost a rank, which the engine has yet to be told. */
    void onLost(Address alias, MpiException cause);

    /** Hears that the route may have become silent or unused. */
    void wake();
  }

  /**
   * What the engine needs to know of a route.
   *
   * @param name differs between any two routes
   * @param neighbors how many of its ranks are on this host
   * @param spareProcessors how many of this host's processors this job's ranks leave over
   */
  public record Terms(String name, long creditWindow, int neighbors, int spareProcessors) {}

  final Terms terms;
  final Transport transport;
  final Map<Address, Guest> byAlias = new HashMap<>();

  private final Engine engine;
  private final Guests guests;
  private final Keeper keeper;
  private final Transport.Acceptor acceptor =
      new Transport.Acceptor() {
        @Override
        public FrameHandler accept(Address alias, Source source) {
          Guest guest = guest(alias);
          guest.peer.inbox.source = guest.peer.loss == null ? source : null;
          return guest;
        }

        @Override
        public void onLost(Address alias, MpiException cause) {
          keeper.onLost(alias, cause);
        }
      };

  Route(Engine engine, Guests guests, Terms terms, Transport transport, Keeper keeper) {
    this.engine = engine;
    this.guests = guests;
    this.terms = terms;
    this.transport = transport;
    this.keeper = keeper;
  }

  private Guest guest(Address alias) {
    return Objects.requireNonNull(byAlias.get(alias));
  }

  boolean poll() {
    return transport.poll(acceptor);
  }

  void wakeKeeper() {
    keeper.wake();
  }

  /** Returns the index by which operations name a rank. */
  public int indexOf(Address alias) {
    return guest(alias).peer.index;
  }

  /** Opens the link to a rank if need be, and returns whether it is up. It throws if it is lost. */
  public boolean reach(Address alias) {
    return engine.ask(
        () -> {
          Peer peer = guest(alias).peer;
          if (peer.loss != null) {
            throw peer.loss.report();
          }
          peer.outbox();
          return peer.inbox.source != null;
        });
  }

  /**
   * Reads the last frames of a rank that has gone, and returns whether either side said goodbye.
   */
  public boolean hasParted(Address alias) {
    return engine.ask(
        () -> {
          for (int read = 0; read < MOST_UNREAD && engine.progress(); read++) {}
          return guest(alias).peer.loss != null;
        });
  }

  /** Fails all that depends on a rank that has gone. */
  public void lose(Address alias, String why) {
    Guest guest = guest(alias);
    engine.perform(() -> guest.lose(new Loss(guest + " is lost: " + why, true)));
  }

  /** Returns whether the transport has carried its last frame. */
  public boolean isSilent() {
    return engine.ask(
        () -> {
          guests.releaseFinished();
          return byAlias.values().stream().allMatch(Guest::isSilent);
        });
  }

  /** Returns whether a communicator still has one of the ranks. */
  public boolean isUsed() {
    return engine.ask(
        () -> {
          guests.releaseFinished();
          return byAlias.values().stream().anyMatch(guest -> guest.holds > 0);
        });
  }

  /** Returns whether an operation has failed because one of the ranks went without a word. */
  public boolean hasReportedFailure() {
    return engine.ask(
        () ->
            byAlias.values().stream()
                .map(guest -> guest.peer.loss)
                .anyMatch(loss -> loss != null && loss.sudden && loss.reported));
  }

  /** Takes the transport from the engine, once it is silent or the engine has stopped. */
  public void detach() {
    engine.lock.lock();
    guests.detach(this);
    engine.lock.unlock();
  }
}
