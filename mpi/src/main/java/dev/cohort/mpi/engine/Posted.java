package dev.cohort.mpi.engine;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;

/** A receive or a probe, which can be withdrawn until a message matches it. */
public abstract sealed class Posted extends Matchable permits Receive, Probe {
  /** Responds to a message that matches, which is still among the early ones. */
  abstract void meet(Arrival message, Engine engine);

  @Override
  protected void begin(Engine engine) {
    if (source == Envelope.NOBODY) {
      length = 0;
      signature = 0;
      complete(engine);
    } else if (engine.early.find(source, envelope) instanceof Arrival message) {
      meet(message, engine);
    } else {
      post(engine);
    }
  }

  private void post(Engine engine) {
    Loss loss = engine.guests == null ? null : engine.guests.refusalToWait(source, envelope);
    if (loss == null) {
      engine.posted.add(this);
    } else {
      abandon(loss, engine);
    }
  }

  @Override
  protected final void cancel(Engine engine) {
    if (queued) {
      engine.posted.remove(this);
      completeAsCancelled(engine);
    }
  }

  @Override
  protected final void interrupt(Engine engine) {
    if (queued) {
      fail(new MpiException(ErrorClass.INTERRUPTED, "interrupted before a message came"));
      cancel(engine);
    }
  }
}
