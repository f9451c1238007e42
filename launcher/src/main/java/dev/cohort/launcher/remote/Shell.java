package dev.cohort.launcher.remote;

import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.Host;
import dev.cohort.mpi.control.HostName;
import java.io.File;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How a shell is started on a host. */
public final class Shell {
  private Shell() {}

  /** Returns a text as one word of a shell's command. */
  public static String quote(String text) {
    return text.matches("[\\w=,./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** Tells whether this process can start a host's ranks itself. It looks up no name. */
  public static boolean isThisHost(Host host, Cluster cluster) {
    if (host.port() != 0 || host.login().contains("@")) {
      return false;
    }
    if (isAllocated(host, cluster)) {
      return Slurm.isScriptOn(host, System.getenv());
    }
    String name = host.name().toLowerCase(Locale.ROOT);
    if (name.equals(Host.LOCAL)) {
      return true;
    }
    String own = HostName.get().toLowerCase(Locale.ROOT);
    return name.equals(own)
        || (!own.contains(".") && name.startsWith(own + "."))
        || (!name.contains(".") && own.startsWith(name + "."))
        || isOwnAddress(name);
  }

  static boolean isAllocated(Host host, Cluster cluster) {
    return cluster.allocation().stream().anyMatch(node -> node.key().equals(host.key()));
  }

  /** Returns the command that runs {@code sh} on a host, reading from the command's input. */
  static ProcessBuilder on(Host host, Cluster cluster) {
    if (isAllocated(host, cluster)) {
      ProcessBuilder srun = deafToCtrlC("", Slurm.shellOn(host));
      Slurm.keepStreamsPlain(srun.environment());
      return srun;
    }
    List<String> words = new ArrayList<>();
    if (host.port() != 0) {
      words.addAll(List.of("-p", String.valueOf(host.port())));
    }
    // One plain word means the same to every login shell.
    words.addAll(List.of(host.login(), "sh"));
    return deafToCtrlC(cluster.ssh(), words);
  }

  /** The connection must outlive Ctrl-C, to end the ranks and bring back their last output. */
  private static ProcessBuilder deafToCtrlC(String command, List<String> arguments) {
    List<String> words = new ArrayList<>();
    if (File.separatorChar == '/') {
      words.addAll(List.of("/bin/sh", "-c", "trap '' INT; exec " + command + " \"$@\"", "sh"));
    } else {
      words.addAll(List.of(command.strip().split(" +", -1)));
    }
    words.addAll(arguments);
    return new ProcessBuilder(words);
  }

  private static boolean isOwnAddress(String name) {
    try {
      return NetworkInterface.getByInetAddress(InetAddress.ofLiteral(name)) != null;
    } catch (IllegalArgumentException | SocketException notAnAddress) {
      return false;
    }
  }
}
