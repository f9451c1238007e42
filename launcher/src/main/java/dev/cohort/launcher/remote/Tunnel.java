package dev.cohort.launcher.remote;

import dev.cohort.launcher.Cluster;
import dev.cohort.launcher.Host;
import dev.cohort.launcher.remote.Wire.Channel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stream each way to a program of Cohort's on another host, which is copied and started there as
 * an agent is. Both streams end if the other side is silent for long.
 */
public final class Tunnel implements AutoCloseable {
  private static final Duration SILENCE = Duration.ofSeconds(10);

  private final Wire wire;
  private final @Nullable Connection connection;

  private Tunnel(Wire wire, @Nullable Connection connection) {
    this.wire = wire;
    this.connection = connection;
    wire.open(Runnable.class, () -> {}, SILENCE);
  }

  /**
   * Starts a program on a host, whose main method calls {@link #accept}.
   *
   * @param classPath the entries that it needs
   * @param environment variables for ssh, beside this process's own
   */
  public static Tunnel open(
      Host host, String ssh, Class<?> main, List<String> classPath, Map<String, String> environment)
      throws IOException {
    ProcessBuilder shell = Shell.on(host, Cluster.LOCAL.withSsh(ssh));
    shell.environment().putAll(environment);
    Connection connection = new Connection(shell);
    try {
      Wire wire = connection.start(main, Baggage.jarsOf(classPath), Connection.LOGIN);
      return new Tunnel(wire, connection);
    } catch (IOException | RuntimeException e) {
      connection.close(false);
      throw e;
    }
  }

  /** Returns the far end, which takes over this process's standard input and output. */
  public static Tunnel accept() throws IOException {
    return new Tunnel(Connection.accept(), null);
  }

  /** Returns what the other side writes. */
  public InputStream in() {
    return wire.flow(Channel.DIALOGUE).in();
  }

  /** Returns what the other side reads. */
  public OutputStream out() {
    return wire.flow(Channel.DIALOGUE).out();
  }

  /** Says why the streams have ended. */
  public String whyEnded() {
    String cause = wire.lost().getNow("the connection closed");
    return cause.isEmpty() && connection != null ? connection.whyEnded() : cause;
  }

  /** The opener hangs up. The far end waits for that, so that all that it wrote arrives. */
  @Override
  public void close() {
    if (connection == null) {
      wire.lost().join();
    } else {
      wire.close();
      connection.close(true);
    }
  }
}
