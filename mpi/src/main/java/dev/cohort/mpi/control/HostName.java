package dev.cohort.mpi.control;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** The name of this host. */
public final class HostName {
  private HostName() {}

  /** Returns it. On Linux that takes no look-up, which may be slow or fail. */
  public static String get() {
    Path kernel = Path.of("/proc/sys/kernel/hostname");
    try {
      return Files.isReadable(kernel)
          ? Files.readAllLines(kernel).getFirst()
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      return "localhost";
    }
  }
}
