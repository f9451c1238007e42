package dev.cohort.mpi.engine;

import dev.cohort.mpi.data.Span;
import java.util.ArrayList;
import java.util.List;

/** Empty messages that an engine takes by itself. Once one is matched, all before it have come. */
public final class Markers {
  static final int TAG = -3;

  private Markers() {}

  /** Waits until all that this rank has sent within its job is where its receivers can see it. */
  public static void awaitDelivery(Engine engine, int ranks) {
    List<Send> markers = new ArrayList<>();
    engine.enter();
    try {
      for (int index = 0; index < ranks; index++) {
        Outbox outbox = engine.peer(index).openOutbox;
        if (outbox != null && outbox.mayHoldFrames()) {
          markers.add(new Send(new Span()).to(index, Envelope.of(0, TAG), 0, true));
        }
      }
    } finally {
      engine.lock.unlock();
    }
    if (!markers.isEmpty()) {
      engine.run(new Batch(markers));
    }
  }

  static void take(Arrival marker, Engine engine) {
    engine.startForService(new Receive(new Span()).from(marker, 0));
  }
}
