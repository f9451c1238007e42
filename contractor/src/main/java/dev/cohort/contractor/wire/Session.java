package dev.cohort.contractor.wire;

import dev.cohort.contractor.ContractorException;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A client's way to its machine's executive, which outlasts the executive's exits and deaths. */
public final class Session {
  private static final int MOST_QUICK_LOSSES = 4;
  private static final long QUICK_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Home home;
  private @Nullable Line line;
  private boolean closed;

  /** Connects to nothing yet. */
  public Session(Home home) {
    this.home = home;
  }

  /** Returns where the executive keeps its state. */
  public Home home() {
    return home;
  }

  /** Makes a request, and repeats it on a new connection if the executive goes away. */
  public <R> R ask(Request<R> request) {
    return ask(request, true);
  }

  /** The same, but a request that only carries on with earlier ones starts no stopped executive. */
  public <R> R ask(Request<R> request, boolean evenIfStopped) {
    for (int losses = 0; ; losses++) {
      long start = System.nanoTime();
      try {
        return connect(evenIfStopped).ask(request);
      } catch (IOException e) {

        losses = System.nanoTime() - start > QUICK_NANOS ? 0 : losses;
        if (losses == MOST_QUICK_LOSSES) {
          throw new ContractorException("the executive keeps dying: see " + home.log(), e);
        }
        evenIfStopped = false;
      }
    }
  }

  /** Hangs up, and waits for that: a JVM takes 0.3 s longer to exit while a thread reads. */
  public synchronized void close() {
    closed = true;
    if (line != null) {
      line.drain();
    }
  }

  private synchronized Line connect(boolean evenIfStopped) {
    if (closed) {
      throw new ContractorException("the client is closed");
    }
    if (line == null || line.hasEnded()) {
      line = Line.calling(Ignition.connect(home, evenIfStopped));
      String agent = System.getenv("SSH_AUTH_SOCK");
      if (agent != null) {
        line.tell(new Request.Agent(agent));
      }
    }
    return line;
  }
}
