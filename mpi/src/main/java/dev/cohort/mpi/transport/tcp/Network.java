package dev.cohort.mpi.transport.tcp;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** This host's addresses: those that it tells its peers, and the routes from them to a peer's. */
final class Network {
  /** What an interface is taken for if the system does not know its speed. */
  private static final int USUAL_MEGABITS = 1000;

  /** A tunnel is slower than whatever carries it, whichever speed it claims. */
  private static final int TUNNEL_MEGABITS = 1;

  /** An address of this host, with its subnet and its interface's name, index and speed. */
  record Local(String name, int index, Subnet subnet, int megabits) {
    InetAddress address() {
      return subnet.address();
    }

    boolean isNamedBy(String choice) {
      try {
        return choice.contains("/")
            ? Subnet.parse(choice).contains(address())
            : choice.equals(name);
      } catch (IllegalArgumentException e) {
        throw new MpiException(
            ErrorClass.ARG, "--interface " + choice + " is not a subnet such as 10.0.0.0/8", e);
      }
    }

    @Override
    public String toString() {
      return name + " " + address().getHostAddress();
    }
  }

  /** A way to a peer. The lower its cost, the better. */
  record Route(InetAddress address, long cost) {
    private static final long TO_SELF = Long.MAX_VALUE;

    /** Tells whether this host has the address too. */
    boolean isToSelf() {
      return cost == TO_SELF;
    }
  }

  private final List<Local> locals;

  Network(List<Local> locals) {
    this.locals = locals;
  }

  /** Looks at the interfaces that are up. */
  static Network ofThisHost() throws IOException {
    List<Local> locals = new ArrayList<>();
    for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      if (isUp(device)) {
        int megabits = megabits(device);
        for (InterfaceAddress own : device.getInterfaceAddresses()) {
          // The scope of an IPv6 address means nothing to another host.
          InetAddress address = InetAddress.getByAddress(own.getAddress().getAddress());
          var subnet = new Subnet(address, own.getNetworkPrefixLength());
          locals.add(new Local(device.getName(), device.getIndex(), subnet, megabits));
        }
      }
    }
    return new Network(locals);
  }

  private static boolean isUp(NetworkInterface device) {
    try {
      return device.isUp();
    } catch (IOException gone) {
      return false;
    }
  }

  private static int megabits(NetworkInterface device) {
    Path facts = Path.of("/sys/class/net");
    try {
      facts = facts.resolve(device.getName());
      if (device.isPointToPoint() || Files.exists(facts.resolve("tun_flags"))) {
        return TUNNEL_MEGABITS;
      }
      int megabits = Integer.parseInt(Files.readString(facts.resolve("speed")).strip());
      return megabits > 0 ? megabits : USUAL_MEGABITS;
    } catch (IOException | IllegalArgumentException unknown) {
      return USUAL_MEGABITS;
    }
  }

  /**
   * Returns the addresses to tell peers, among those that the user has chosen, if any. Link-local
   * ones serve only if there are no others, and after them loopback.
   */
  List<Endpoint> endpoints(List<String> chosen) {
    List<Local> usable = new ArrayList<>();
    for (Local local : locals) {
      if (isChosen(local, chosen)) {
        usable.add(local);
      }
    }
    if (usable.isEmpty()) {
      throw new MpiException(
          ErrorClass.ARG,
          "--interface " + String.join(",", chosen) + " matches none of this host's " + locals);
    }
    int widest = usable.stream().mapToInt(Network::narrowness).min().orElseThrow();
    return usable.stream()
        .filter(local -> narrowness(local) == widest)
        .map(local -> new Endpoint(local.address(), local.megabits()))
        .toList();
  }

  /** A name after a {@code ^} is left out. If all are such, every other interface is chosen. */
  private static boolean isChosen(Local local, List<String> chosen) {
    List<String> wanted = chosen.stream().filter(name -> !name.startsWith("^")).toList();
    return (wanted.isEmpty() || wanted.stream().anyMatch(local::isNamedBy))
        && chosen.stream()
            .noneMatch(name -> name.startsWith("^") && local.isNamedBy(name.substring(1)));
  }

  private static int narrowness(Local local) {
    return local.address().isLoopbackAddress() ? 2 : needsScope(local.address()) ? 1 : 0;
  }

  private static boolean needsScope(InetAddress address) {
    return address instanceof Inet6Address && address.isLinkLocalAddress();
  }

  /** Returns the ways to a peer's addresses, the best first. */
  List<Route> routesTo(List<Endpoint> endpoints) throws IOException {
    List<Route> routes = new ArrayList<>();
    for (Endpoint far : endpoints) {
      for (InetAddress address : withScopes(far.address())) {
        routes.add(new Route(address, cost(far)));
      }
    }
    routes.sort(Comparator.comparingLong(Route::cost));
    return routes;
  }

  /** Returns an address once for each link on which it may lie. */
  List<InetAddress> withScopes(InetAddress address) throws IOException {
    List<InetAddress> scoped = new ArrayList<>();
    if (needsScope(address)) {
      for (Local local : locals) {
        if (isOwn(address) ? local.address().equals(address) : needsScope(local.address())) {
          scoped.add(Inet6Address.getByAddress(null, address.getAddress(), local.index()));
        }
      }
    }
    return scoped.isEmpty() ? List.of(address) : scoped;
  }

  /**
   * The slower end decides, and then whether there is a router in between. An address that this
   * host has too, as Docker gives its bridge on every host, comes last.
   */
  private long cost(Endpoint far) {
    if (isOwn(far.address())) {
      return Route.TO_SELF;
    }
    int near = 0;
    for (Local local : locals) {
      if (local.subnet().contains(far.address())) {
        near = Math.max(near, local.megabits());
      }
    }
    return near > 0 ? -2L * Math.min(near, far.megabits()) - 1 : -2L * far.megabits();
  }

  private boolean isOwn(InetAddress address) {
    return locals.stream().anyMatch(local -> local.address().equals(address));
  }
}
