package dev.cohort.mpi.engine;

import org.jspecify.annotations.Nullable;

/** Finds a message without receiving it. */
public final class Probe extends Posted {
  private boolean claims;
  private boolean waits;
  private @Nullable Arrival claimed;

  /**
   * Sets up a probe.
   *
   * @param claims whether it takes the message out of matching
   * @param waits whether it waits for a message; if not, it completes as cancelled without one
   */
  public Probe set(int source, long envelope, boolean claims, boolean waits) {
    this.source = source;
    this.envelope = envelope;
    this.claims = claims;
    this.waits = waits;
    return this;
  }

  /** Hands over the message that was claimed. The null process has none. */
  public @Nullable Arrival takeClaimed() {
    Arrival message = claimed;
    claimed = null;
    return message;
  }

  @Override
  protected void begin(Engine engine) {
    super.begin(engine);
    if (!waits) {
      cancel(engine);
    }
  }

  @Override
  void meet(Arrival message, Engine engine) {
    if (claims) {
      engine.early.remove(message);
      engine.claimed.add(message);
      claimed = message;
    }
    describe(message.source, message.envelope, message.signature, message.length);
    complete(engine);
  }
}
