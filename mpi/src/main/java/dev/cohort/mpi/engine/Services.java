package dev.cohort.mpi.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * This rank's {@link Service services}, and the peers whose services it has called. Such a peer may
 * be computing, so it is woken, but only after a pause in which one that polls would have answered.
 */
final class Services {
  /** Longer than a needless wake-up delays the next answer, or one would lead to another. */
  private static final long PATIENCE_NANOS = 250_000;

  private final Map<Integer, Service> byContext = new HashMap<>();
  private final List<Outbox> called = new ArrayList<>();
  private long firstCall;

  void add(int context, Service service) {
    byContext.put(context, service);
  }

  void remove(int context) {
    byContext.remove(context);
  }

  /** Passes a message on, and returns whether it was for a service. */
  boolean take(Arrival message, Engine engine) {
    if (message.tag() == Markers.TAG) {
      Markers.take(message, engine);
      return true;
    }
    Service service =
        message.tag() == Service.TAG ? byContext.get(Envelope.context(message.envelope)) : null;
    if (service != null) {
      engine.helper.expectRequests();
      service.onRequest(message, engine);
    }
    return service != null;
  }

  /** Notes that a request has gone out. */
  void onCall(Outbox outbox, Send request) {
    if (called.isEmpty()) {
      firstCall = System.nanoTime();
    }
    if (outbox.lastRequest == null) {
      called.add(outbox);
    }
    outbox.lastRequest = request;
  }

  /** Notes that a peer has dealt with a request, and so with all before it. */
  void onAnswer(Outbox outbox, Send request) {
    if (outbox.lastRequest == request) {
      forget(outbox);
    }
  }

  /** Notes that a peer need not be woken. */
  void forget(Outbox outbox) {
    outbox.lastRequest = null;
    called.remove(outbox);
  }

  /** Returns whether some peer has had time to answer. Without the lock, this is a hint. */
  boolean anyOverdue() {
    return !called.isEmpty() && System.nanoTime() - firstCall > PATIENCE_NANOS;
  }

  /** Wakes each peer once for all the requests that it has been sent. */
  void nudgeAll() {
    while (!called.isEmpty()) {
      Outbox outbox = called.removeLast();
      outbox.lastRequest = null;
      outbox.nudge();
    }
  }
}
