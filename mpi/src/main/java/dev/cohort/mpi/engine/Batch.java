package dev.cohort.mpi.engine;

import dev.cohort.mpi.MpiException;
import java.util.List;

/** Operations that start together, in order, and that no interrupt withdraws. */
public class Batch extends Operation {
  private final List<? extends Operation> parts;
  private int running;

  public Batch(List<? extends Operation> parts) {
    this.parts = parts;
  }

  @Override
  protected final void begin(Engine engine) {
    running = parts.size() + 1;
    for (Operation part : parts) {
      startChild(part, engine);
    }
    countDown(engine);
  }

  @Override
  protected final void onChildDone(Operation child, Engine engine) {
    MpiException error = child.error();
    if (error != null) {
      fail(error);
    }
    countDown(engine);
  }

  /** Hears that all parts are done, just before this is. */
  protected void onPartsDone(Engine engine) {}

  private void countDown(Engine engine) {
    if (--running == 0) {
      onPartsDone(engine);
      complete(engine);
    }
  }
}
