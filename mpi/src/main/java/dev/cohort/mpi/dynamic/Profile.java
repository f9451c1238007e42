package dev.cohort.mpi.dynamic;

import dev.cohort.mpi.transport.Address;
import dev.cohort.mpi.transport.route.Hosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What a rank first tells the ranks that it meets.
 *
 * @param id the context id on which it will receive
 * @param host what {@link Relations#hostOf} says of it
 * @param network the same for ranks that reach each other on loopback
 * @param memory the same for ranks that may share memory, or empty if it must not
 * @param presence its {@link Presence}, whose random name also proves that a rank sees its folder
 */
record Profile(
    Address address, int id, String host, String network, String memory, String presence) {
  static Profile ofThisRank(Address address, int id, String host, Path presence, boolean forcesTcp)
      throws IOException {
    String kernel = Hosts.kernel();
    Path namespace = Path.of("/proc/self/ns/net");
    String network = Files.exists(namespace) ? kernel + Files.readSymbolicLink(namespace) : kernel;
    String memory = forcesTcp ? "" : kernel + Files.getOwner(presence).getName();
    return new Profile(address, id, host, network, memory, presence.toString());
  }

  static Profile parse(String line) {
    List<String> words = Words.split(line);
    var address = new Address(words.get(0), Integer.parseInt(words.get(1)));
    return new Profile(
        address,
        Integer.parseInt(words.get(2)),
        words.get(3),
        words.get(4),
        words.get(5),
        words.get(6));
  }

  String line() {
    return Words.join(List.of(address.job(), address.rank(), id, host, network, memory, presence));
  }

  /** Returns whether this rank, which must be the caller, can open files beside another's. */
  boolean sees(Profile other) {
    return !memory.isEmpty()
        && memory.equals(other.memory)
        && Files.exists(Path.of(other.presence));
  }
}
