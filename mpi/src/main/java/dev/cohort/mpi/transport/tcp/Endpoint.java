package dev.cohort.mpi.transport.tcp;

import java.net.InetAddress;

/**
 * An address at which a host listens.
 *
 * @param megabits the speed of its interface, a second
 */
record Endpoint(InetAddress address, int megabits) {
  /** Reads what {@link #toString} returned, and never asks a name server. */
  static Endpoint parse(String text) {
    String[] parts = text.split("@", -1);
    if (parts.length != 2) {
      throw new IllegalArgumentException("an address lacks its speed");
    }
    return new Endpoint(InetAddress.ofLiteral(parts[0]), Integer.parseInt(parts[1]));
  }

  @Override
  public String toString() {
    return address.getHostAddress() + "@" + megabits;
  }
}
