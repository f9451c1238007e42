package dev.cohort.mpi.transport.tcp;

import java.math.BigInteger;
import java.net.InetAddress;

/** The addresses whose first bits are those of one address. */
record Subnet(InetAddress address, int bits) {
  /** Reads a form such as 10.0.0.0/8, or throws an {@link IllegalArgumentException}. */
  static Subnet parse(String text) {
    int slash = text.indexOf('/');
    InetAddress address = InetAddress.ofLiteral(text.substring(0, slash));
    int bits = Integer.parseInt(text.substring(slash + 1));
    if (bits < 0 || bits > Byte.SIZE * address.getAddress().length) {
      throw new IllegalArgumentException("an address has no " + bits + " bits");
    }
    return new Subnet(address, bits);
  }

  boolean contains(InetAddress other) {
    byte[] ours = address.getAddress();
    byte[] theirs = other.getAddress();
    return ours.length == theirs.length
        && new BigInteger(1, ours).xor(new BigInteger(1, theirs)).bitLength()
            <= Byte.SIZE * ours.length - bits;
  }
}
