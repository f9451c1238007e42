package dev.cohort.launcher;

import java.util.Locale;

/**
 * A machine on which ranks may run.
 *
 * @param login its name or address, after {@code user@} if the user is another there
 * @param port its ssh port, or 0 for the one that ssh chooses
 * @param slots how many ranks it takes before the next host gets any, or {@link #CORES}
 * @param maxSlots how many it takes when all slots are full, or {@link #UNLIMITED}
 */
public record Host(String login, int port, int slots, int maxSlots) {
  /** As many slots as the host has cores. */
  public static final int CORES = -1;

  /** No limit on the ranks of a host. */
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** The host on which the launcher runs. */
  public static final String LOCAL = "localhost";

  /** A name or an IPv4 address, or an IPv6 address, which has eight groups or leaves some out. */
  private static final String LOGIN =
      "(\\w[\\w.@\\\\$-]*@)?(\\w[\\w.-]*|(?=.*::|([^:]*:){7})[\\p{XDigit}.:]+(%[\\w.-]+)?)";

  /** Checks the values. A login never begins with a dash, so no command takes it for an option. */
  public Host {
    if (!login.equals(LOCAL) && !login.matches(LOGIN)) {
      throw new LaunchException("'" + login + "' is not a host's name");
    }
    if (port < 0 || port > 65_535) {
      throw new LaunchException(port + " is not a port");
    }
    if (slots < CORES || slots > maxSlots) {
      throw new LaunchException(login + " cannot have " + slots + " slots, of at most " + maxSlots);
    }
  }

  /** Makes a host that takes more ranks than its slots if need be. */
  public Host(String login, int slots) {
    this(login, 0, slots, UNLIMITED);
  }

  /** Returns its name or address. */
  public String name() {
    return login.substring(login.lastIndexOf('@') + 1);
  }

  /** Returns a text that is the same for all entries that mean one login on one machine. */
  public String key() {
    return login.substring(0, login.lastIndexOf('@') + 1)
        + name().toLowerCase(Locale.ROOT)
        + " "
        + port;
  }

  /** Returns this host with another number of slots, within its limit. */
  public Host withSlots(int count) {
    return new Host(login, port, Math.min(count, maxSlots), maxSlots);
  }
}
