package dev.cohort.mpi.dynamic;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.dynamic.Conference.Round;
import dev.cohort.mpi.dynamic.Outlook.Way;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Guests;
import dev.cohort.mpi.engine.Members;
import dev.cohort.mpi.engine.Route;
import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.route.Wiring;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in joining two groups, whose ranks may be of any jobs. There are four rounds: all
 * tell their {@link Profile}, then their {@link Outlook}, then open their ends of a {@link Bridge},
 * and then cross it. Two ranks of one job, or with a route from before, need no bridge.
 *
 * <p>Closing this lets go of the other group's ranks, so a communicator must hold them by then.
 */
public final class Introduction implements AutoCloseable {
  private final Relations relations;
  private final Guests guests;
  private final Context own;
  private final Conference conference;
  private final Bridge bridge;
  private final List<Path> files = new ArrayList<>();
  private final List<Integer> pinned = new ArrayList<>();

  private List<Profile> ours = List.of();
  private List<Profile> theirs = List.of();

  /** For each rank of the other group, its index in the engine once that is known. */
  private int[] peers = {};

  /** The ranks of the other group that need the bridge. */
  private final List<Integer> strangers = new ArrayList<>();

  /**
   * Makes it.
   *
   * @param own this group, with the ids on which its ranks will receive
   * @param children the other group, if this one is spawning it
   */
  public Introduction(
      Relations relations, Context own, Conference conference, @Nullable Children children) {
    this.relations = relations;
    this.own = own;
    this.conference = conference;
    guests = relations.engine.guests();
    bridge = new Bridge(relations, children);
  }

  /** Returns the context of the intercommunicator. */
  public Context run() {
    Round profiles = conference.round(this::showUp);
    ours = profiles.ours().stream().map(Profile::parse).toList();
    theirs = profiles.theirs().stream().map(Profile::parse).toList();
    Round told = conference.round(this::lookAround);
    List<Outlook> outlooks =
        inOrder(told.ours(), told.theirs()).stream().map(Outlook::parse).toList();
    Round cards = conference.round(() -> openBridge(outlooks));
    conference.round(() -> crossBridge(outlooks, cards.theirs()));
    bridge.onEstablished();
    for (int rank = 0; rank < peers.length; rank++) {
      guests.locate(peers[rank], theirs.get(rank).host());
    }
    int[] ids = Stream.concat(ours.stream(), theirs.stream()).mapToInt(Profile::id).toArray();
    return new Context(own.local(), new Members(peers), own.rank(), ids);
  }

  private String showUp() throws IOException {
    Path presence = relations.folder.resolve("presence-" + UUID.randomUUID());
    files.add(presence);
    bridge.show(presence);
    return Profile.ofThisRank(
            relations.self,
            own.id(),
            relations.hostOf(relations.self.rank()),
            presence,
            Wiring.forcesTcp())
        .line();
  }

  private String lookAround() {
    Profile self = ours.get(own.rank());
    peers = new int[theirs.size()];
    List<Way> ways = new ArrayList<>();
    for (Profile other : theirs) {
      if (other.address().equals(self.address())) {
        throw new MpiException(ErrorClass.GROUP, "the two groups share a rank");
      }
      ways.add(new Way(knownRoute(ways.size(), other.address()), self.sees(other)));
    }
    List<Profile> all = inOrder(ours, theirs);
    int host =
        IntStream.range(0, all.size()).filter(i -> self.sees(all.get(i))).findFirst().orElse(-1);
    return new Outlook(host, guests.creditWindow(all.size()), ways).line();
  }

  private String knownRoute(int rank, Address address) {
    if (address.job().equals(relations.self.job())) {
      peers[rank] = relations.engine.indexOf(address);
      return address.job();
    }
    Guests.Pin pin = guests.pin(address);
    if (pin == null) {
      return "";
    }
    pinned.add(pin.peer());
    peers[rank] = pin.peer();
    return pin.route();
  }

  /** Returns this rank's card, if the other group's ranks are to dial it. */
  private String openBridge(List<Outlook> outlooks) throws IOException {
    Outlook mine = outlooks.get(ourPlace(own.rank()));
    List<Profile> distant = new ArrayList<>();
    for (int rank = 0; rank < theirs.size(); rank++) {
      Outlook other = outlooks.get(theirPlace(rank));
      Way there = mine.ways().get(rank);
      Way back = other.ways().get(own.rank());
      if (there.route().isEmpty() || !there.route().equals(back.route())) {
        strangers.add(rank);
        if (there.sees() && back.sees() && mine.host() == other.host()) {
          bridge.watch(alias(theirPlace(rank)), Path.of(theirs.get(rank).presence()));
        } else {
          distant.add(theirs.get(rank));
        }
      }
    }
    Address self = alias(ourPlace(own.rank()));
    if (distant.size() < strangers.size()) {
      List<Address> members =
          IntStream.range(0, outlooks.size())
              .filter(place -> outlooks.get(place).host() == mine.host())
              .mapToObj(this::alias)
              .toList();
      Path memory = Path.of(inOrder(ours, theirs).get(mine.host()).presence() + "-memory");
      files.add(memory);
      bridge.openMemory(memory, self, members);
    }
    if (!distant.isEmpty()) {
      bridge.crossing.openSockets(self, distant.size());
    }
    return distant.isEmpty() || !conference.listens()
        ? ""
        : bridge.crossing.listen(distant.stream().allMatch(this::isOnThisHost)).text();
  }

  private String crossBridge(List<Outlook> outlooks, List<String> cards) {
    if (strangers.isEmpty()) {
      return "";
    }
    Map<Address, Address> addresses = new HashMap<>();
    Map<Address, String> cardsByAlias = new HashMap<>();
    for (int rank : strangers) {
      addresses.put(alias(theirPlace(rank)), theirs.get(rank).address());
      cardsByAlias.put(alias(theirPlace(rank)), cards.get(rank));
    }
    var terms =
        new Route.Terms(
            inOrder(ours, theirs).getFirst().presence(),
            outlooks.stream().mapToLong(Outlook::creditWindow).min().orElseThrow(),
            (int) strangers.stream().map(theirs::get).filter(this::isOnThisHost).count(),
            relations.spareProcessors);
    Route route = bridge.attach(terms, addresses);
    for (int rank : strangers) {
      peers[rank] = route.indexOf(alias(theirPlace(rank)));
      pinned.add(peers[rank]);
    }
    if (!conference.listens()) {
      bridge.dial(route, cardsByAlias);
    }
    return "";
  }

  private boolean isOnThisHost(Profile other) {
    return other.network().equals(ours.get(own.rank()).network());
  }

  /** Returns both groups in an order on which both agree, by which places count. */
  private <T> List<T> inOrder(List<T> here, List<T> there) {
    return conference.listens()
        ? Stream.concat(here.stream(), there.stream()).toList()
        : Stream.concat(there.stream(), here.stream()).toList();
  }

  private int ourPlace(int rank) {
    return conference.listens() ? rank : theirs.size() + rank;
  }

  private int theirPlace(int rank) {
    return conference.listens() ? ours.size() + rank : rank;
  }

  /**
   * Returns the bridge's name for the rank at a place. Those who listen have the lower names, which
   * makes them claim a socket before the dialer gets to use it, and so they never dial.
   */
  private Address alias(int place) {
    int listeners = (conference.listens() ? ours : theirs).size();
    return place < listeners ? new Address("a", place) : new Address("b", place - listeners);
  }

  /** Files that are open need no name, and without one they cannot outlive their users. */
  @Override
  public void close() {
    for (Path file : files) {
      var _ = file.toFile().delete();
    }
    pinned.forEach(guests::unpin);
    bridge.onIntroductionOver();
  }
}
