package dev.cohort.mpi.dynamic;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.transport.tcp.Card;
import dev.cohort.mpi.transport.tcp.Dialer;
import dev.cohort.mpi.transport.tcp.Listener;
import dev.cohort.mpi.transport.tcp.Secret;
import dev.cohort.mpi.transport.tcp.Settings;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** What stands behind a port: a listener, and the callers that wait for their turn. */
public final class Doorway implements AutoCloseable {
  private static final String PREFIX = "cohort:";
  private static final String CALLEE = "port";

  /** For a port number that has since gone to a program that says nothing. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Listener listener;

  // Guarded by this.
  private final Queue<Line> callers = new ArrayDeque<>();
  private boolean closed;

  Doorway(Settings settings, boolean loopback) {
    try {
      listener = new Listener(settings, loopback, Secret.draw(), CALLEE, this::enqueue);
    } catch (IOException e) {
      throw new MpiException(ErrorClass.PORT, "cannot listen: " + e.getMessage(), e);
    }
  }

  /** Returns what a caller needs to know, which includes the secret. */
  public String name() {
    return PREFIX + listener.card().text();
  }

  /** Calls the doorway that has a name. */
  public static Line call(@Nullable String name) {
    Card card = cardOf(name);
    try {
      return SocketLine.owning(Dialer.dial(card, CALLEE, PATIENCE).socket(), false);
    } catch (IOException e) {
      throw new MpiException(
          ErrorClass.PORT,
          "the port on " + card.host() + " is closed or out of reach: " + e.getMessage(),
          e);
    }
  }

  /** Reads a name. An error does not repeat it, since a damaged one may still hold the secret. */
  static Card cardOf(@Nullable String name) {
    try {
      if (name != null && name.startsWith(PREFIX)) {
        return Card.parse(name.substring(PREFIX.length()).strip());
      }
    } catch (IllegalArgumentException e) {
      throw new MpiException(ErrorClass.PORT, "the port's name is damaged");
    }
    throw new MpiException(ErrorClass.PORT, "that is no port's name, which starts with " + PREFIX);
  }

  private synchronized void enqueue(SocketChannel caller) {
    callers.add(SocketLine.owning(caller.socket(), true));
    notifyAll();
  }

  /** Waits for the next caller. It throws once the doorway is closed. */
  public synchronized Line next() throws InterruptedException {
    while (!closed && callers.isEmpty()) {
      wait();
    }
    if (closed) {
      throw new MpiException(ErrorClass.PORT, "the port has been closed");
    }
    return callers.remove();
  }

  /** Stops listening, and hangs up on those who wait. */
  @Override
  public void close() {
    listener.close();
    synchronized (this) {
      closed = true;
      callers.forEach(Line::close);
      callers.clear();
      notifyAll();
    }
  }
}
