package dev.cohort.mpi.transport.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.control.Control;
import dev.cohort.mpi.transport.tcp.Secret;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;

/** Says which of a job's ranks share memory. A host goes by the number of its lowest rank. */
public final class Hosts {
  private final int[] hostOfRank;
  private final boolean one;

  private Hosts(int[] hostOfRank) {
    this.hostOfRank = hostOfRank;
    one = ranksWith(0).length == size();
  }

  /** Puts all ranks on one host. */
  static Hosts one(int ranks) {
    return new Hosts(new int[ranks]);
  }

  /** Gives each rank a host of its own. */
  static Hosts apart(int ranks) {
    return byLabel(ranks, Integer::toString);
  }

  /**
   * Tells the other ranks which folder this one sees. Names and paths mislead in containers, so the
   * first rank to come writes a nonce into the folder, and those that read the same one share it.
   */
  static void publish(Control control) throws IOException {
    var roll = control.folder().resolve("host").toFile();
    byte[] nonce = Secret.draw().reveal().getBytes(UTF_8);
    try (var out = new FileOutputStream(roll, true);
        var in = new FileInputStream(roll)) {
      out.write(nonce);
      String seen = new String(in.readNBytes(nonce.length), UTF_8) + kernel();
      control.put(key(control.rank()), UUID.nameUUIDFromBytes(seen.getBytes(UTF_8)).toString());
    }
  }

  /** Names this machine, since two that see one folder on a file server still share no memory. */
  public static String kernel() throws IOException {
    Path bootId = Path.of("/proc/sys/kernel/random/boot_id");
    return Files.exists(bootId)
        ? Files.readString(bootId)
        : InetAddress.getLocalHost().getHostName();
  }

  /** Reads what all ranks have published. */
  static Hosts published(Control control) {
    return byLabel(control.size(), rank -> control.get(key(rank)));
  }

  private static String key(int rank) {
    return "host-" + rank;
  }

  /** Splits the hosts further, by a letter for each rank. The letters repeat as needed. */
  Hosts split(String letters) {
    if (letters.isEmpty()) {
      throw new MpiException(ErrorClass.ARG, "cohort.pretendHosts needs letters, such as aabb");
    }
    return byLabel(
        size(), rank -> hostOfRank[rank] + " " + letters.charAt(rank % letters.length()));
  }

  private static Hosts byLabel(int ranks, IntFunction<String> labels) {
    Map<String, Integer> lowest = new HashMap<>();
    int[] hosts = new int[ranks];
    Arrays.setAll(hosts, rank -> lowest.computeIfAbsent(labels.apply(rank), _ -> rank));
    return new Hosts(hosts);
  }

  public int size() {
    return hostOfRank.length;
  }

  /** Returns a rank's host. */
  public int of(int rank) {
    return hostOfRank[rank];
  }

  /** Returns whether all ranks share memory. */
  public boolean isOne() {
    return one;
  }

  /** Returns the host that follows one, around a ring. */
  int after(int host) {
    for (int rank = host + 1; rank < size(); rank++) {
      if (hostOfRank[rank] == rank) {
        return rank;
      }
    }
    return 0;
  }

  /** Returns the ranks on a rank's host, in order. */
  int[] ranksWith(int rank) {
    int[] ranks = new int[size()];
    int count = 0;
    for (int other = 0; other < ranks.length; other++) {
      if (hostOfRank[other] == hostOfRank[rank]) {
        ranks[count++] = other;
      }
    }
    return Arrays.copyOf(ranks, count);
  }
}
