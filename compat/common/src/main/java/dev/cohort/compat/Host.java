package dev.cohort.compat;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** The machine that a rank is on. */
public final class Host {
  private Host() {}

  /** Returns its name: {@code MPI_Get_processor_name}. */
  public static String name() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      // A name need not resolve, as in many containers. The message is "name: reason".
      return String.valueOf(e.getMessage()).split(":", 2)[0];
    }
  }
}
