package dev.cohort.contractor.executive;

import dev.cohort.contractor.queue.Node;
import dev.cohort.contractor.queue.Note;
import dev.cohort.contractor.queue.Peer;
import dev.cohort.contractor.wire.Line;
import dev.cohort.contractor.wire.Request;
import dev.cohort.contractor.wire.Threads;
import dev.cohort.contractor.wire.Unreachable;
import dev.cohort.launcher.remote.Tunnel;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The way to one node's executive, through ssh and a {@link Bridge}. It mends itself. */
final class Link {
  /** After this time, jobs pass over a node that is still being dialled. */
  private static final long LATE_MILLIS = 8000;

  private static final long SHORTEST_PAUSE_MILLIS = 500;
  private static final long LONGEST_PAUSE_MILLIS = 15_000;

  private final Peer peer;
  private final Hub hub;
  private final Semaphore wanted = new Semaphore(0);
  private volatile CompletableFuture<Courier> attempt = new CompletableFuture<>();
  private volatile CompletableFuture<Boolean> settled = new CompletableFuture<>();

  Link(Peer peer, Hub hub) {
    this.peer = peer;
    this.hub = hub;
  }

  void want() {
    if (!isWanted()) {
      wanted.release();
    }
  }

  boolean isWanted() {
    return wanted.availablePermits() > 0;
  }

  <R> CompletableFuture<R> call(Request<R> request) {
    return attempt
        .thenCompose(courier -> courier.line().call(request))
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedFuture(
                    failure.getCause() instanceof IOException
                        ? unreachable("the connection closed")
                        : failure));
  }

  /** Completes once all that the node had to say has been heard, or it is known to be down. */
  CompletableFuture<?> catchUp() {
    return settled.thenCompose(
        isUp -> isUp ? attempt.thenCompose(Courier::flush) : CompletableFuture.completedFuture(""));
  }

  void run() {
    long pause = 0;
    do {
      long start = System.nanoTime();
      connect(wanted.drainPermits() > 0);
      boolean hasLasted = System.nanoTime() - start > TimeUnit.MILLISECONDS.toNanos(LATE_MILLIS);
      pause = hasLasted ? 0 : Math.clamp(2 * pause, SHORTEST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
      rest(pause);
    } while (hub.links.keeps(peer, this));
  }

  /** Rests for less if someone new wants the node. */
  private void rest(long millis) {
    Threads.pause(Math.min(millis, SHORTEST_PAUSE_MILLIS));
    try {
      if (wanted.tryAcquire(millis - SHORTEST_PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
        want();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Serves one connection to its end. Mere retries do not start an executive that was stopped. */
  private void connect(boolean evenIfStopped) {
    CompletableFuture<Courier> present = attempt;
    CompletableFuture.delayedExecutor(LATE_MILLIS, TimeUnit.MILLISECONDS, Threads::start)
        .execute(() -> hub.step(node -> noteIfLate(node, present)));
    String why;
    try (Tunnel tunnel = Bridge.open(peer, hub.home, evenIfStopped, hub.links.sshEnvironment())) {
      why = serve(tunnel, present);
    } catch (IOException | RuntimeException e) {
      why = Objects.requireNonNullElse(e.getMessage(), e.toString());
    }
    String cause = why;
    hub.step(
        node -> {
          node.unreachable(peer, cause);
          attempt = new CompletableFuture<>();
          present.completeExceptionally(unreachable(cause));
          settled.complete(false);
          settled = CompletableFuture.completedFuture(false);
        });
  }

  private String serve(Tunnel tunnel, CompletableFuture<Courier> present) throws IOException {
    Line line = new Line(tunnel.in(), tunnel.out());
    try (Courier courier = new Courier(line, hub.home.depot())) {
      CompletableFuture<Void> reading =
          CompletableFuture.runAsync(() -> line.run(listener(courier)), Threads::start);
      String queue = line.ask(new Request.Identify());
      hub.step(node -> node.connected(peer, courier, queue));
      present.complete(courier);
      settled.complete(true);
      settled = CompletableFuture.completedFuture(true);
      reading.join();
      wanted.drainPermits();
      return tunnel.whyEnded();
    }
  }

  private Line.Listener listener(Courier courier) {
    return new Line.Listener() {
      @Override
      public void hear(Line line, Object note) {
        hub.step(node -> node.receive(courier, (Note) note));
      }
    };
  }

  private void noteIfLate(Node node, CompletableFuture<Courier> dialling) {
    if (!dialling.isDone() && !settled.isDone()) {
      node.unreachable(peer, "no answer in " + LATE_MILLIS / 1000 + " s");
      settled.complete(false);
    }
  }

  private Unreachable unreachable(String why) {
    return new Unreachable("cannot reach " + peer.name() + ": " + why);
  }
}
