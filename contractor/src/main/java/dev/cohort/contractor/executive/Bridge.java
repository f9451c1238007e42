package dev.cohort.contractor.executive;

import dev.cohort.contractor.ContractorException;
import dev.cohort.contractor.queue.Peer;
import dev.cohort.contractor.wire.Home;
import dev.cohort.contractor.wire.Ignition;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.launcher.Host;
import dev.cohort.launcher.remote.Tunnel;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * What ssh starts on another node. It joins the connection to that node's executive, through the
 * executive's own socket, and starts one if there is none.
 */
public final class Bridge {
  private Bridge() {}

  /** Serves the executive that is at the other end of standard input and output. */
  public static void main(String[] arguments) throws IOException {
    try (Tunnel tunnel = Tunnel.accept();
        DataOutputStream caller = new DataOutputStream(tunnel.out())) {
      DataInputStream greeting = new DataInputStream(tunnel.in());
      SocketChannel executive;
      try {
        executive = Ignition.connect(homeFor(greeting.readUTF()), greeting.readBoolean());
      } catch (ContractorException e) {
        caller.writeUTF(String.valueOf(e.getMessage()));
        return;
      }
      caller.writeUTF("");
      Threads.start(() -> copy(tunnel.in(), Channels.newOutputStream(executive)));
      copy(Channels.newInputStream(executive), caller);
    }
  }

  /** Opens a tunnel that ends in a node's executive. */
  static Tunnel open(Peer peer, Home home, boolean evenIfStopped, Map<String, String> environment)
      throws IOException {
    Host host = new Host(peer.name(), 1);
    Tunnel tunnel = Tunnel.open(host, peer.ssh(), Bridge.class, Ignition.classPath(), environment);
    String problem;
    try {
      DataOutputStream greeting = new DataOutputStream(tunnel.out());
      greeting.writeUTF(home.isChosen() ? home.root().toString() : "");
      greeting.writeBoolean(evenIfStopped);
      problem = new DataInputStream(tunnel.in()).readUTF();
    } catch (IOException e) {
      problem = tunnel.whyEnded();
    }
    if (!problem.isEmpty()) {
      tunnel.close();
      throw new IOException(problem);
    }
    return tunnel;
  }

  /** This node's own setting wins. The caller's counts if its place exists here too. */
  private static Home homeFor(String callers) {
    Home own = Home.fromEnvironment();
    Path path = Path.of(callers);
    boolean follows =
        !own.isChosen()
            && !callers.isEmpty()
            && (Files.isWritable(path) || Files.isWritable(path.resolveSibling("")));
    return follows ? Home.at(path) : own;
  }

  private static void copy(InputStream from, OutputStream to) {
    try (to) {
      from.transferTo(to);
    } catch (IOException ignored) {
      // Closing one side tells the other.
    }
  }
}
