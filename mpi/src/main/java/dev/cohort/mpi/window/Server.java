package dev.cohort.mpi.window;

import dev.cohort.mpi.engine.Arrival;
import dev.cohort.mpi.engine.Context;
import dev.cohort.mpi.engine.Engine;
import dev.cohort.mpi.engine.Service;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Serves the origins that cannot reach this rank's part of a window, and those that wait for its
 * lock. It runs under the engine's lock, on whichever thread makes progress.
 */
public final class Server implements Service {
  final Exposure exposure;
  final Vocabulary vocabulary;

  private final Context context;
  private final @Nullable Origin[] origins;
  private final ArrayDeque<Serving> lockQueue = new ArrayDeque<>(0);

  public Server(Context context, Exposure exposure, Vocabulary vocabulary) {
    this.context = context;
    this.exposure = exposure;
    this.vocabulary = vocabulary;
    origins = new Origin[context.size()];
  }

  @Override
  public void onRequest(Arrival request, Engine engine) {
    int rank = context.local().rankOf(request.source());
    Origin origin = origins[rank];
    if (origin == null) {
      origins[rank] = origin = new Origin(new Remote(engine, context, rank));
    }
    origin.requests.add(request);
    origin.advance(engine);
  }

  void queueForLock(Serving request, Engine engine) {
    lockQueue.add(request);
    grantLocks(engine);
  }

  /** Grants the lock in the order in which it was asked for, so that no writer starves. */
  void grantLocks(Engine engine) {
    Guards guards = exposure.guards;
    while (!lockQueue.isEmpty() && guards.lockOrMarkQueued(lockQueue.element().isExclusive())) {
      lockQueue.remove().confirm(engine);
    }
    if (lockQueue.isEmpty()) {
      guards.clearQueued();
    }
  }

  /** One rank's requests, which are served one after another. */
  final class Origin {
    final Remote remote;

    /** The first failure that no reply has reported. */
    int outcome = Wire.SUCCESS;

    private final ArrayDeque<Arrival> requests = new ArrayDeque<>();
    private boolean busy;
    private boolean advancing;

    private Origin(Remote remote) {
      this.remote = remote;
    }

    void onServed(Engine engine) {
      busy = false;
      advance(engine);
    }

    private void advance(Engine engine) {
      if (!advancing) {
        advancing = true;
        while (!busy && !requests.isEmpty()) {
          busy = true;
          engine.startForService(new Serving(Server.this, this, requests.remove()));
        }
        advancing = false;
      }
    }
  }
}
