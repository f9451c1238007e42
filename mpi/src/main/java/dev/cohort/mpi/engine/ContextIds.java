package dev.cohort.mpi.engine;

import java.util.HashSet;
import java.util.Set;

/**
 * The context ids in use on one rank. Each rank picks the ids on which it receives, so creating a
 * communicator takes one exchange and no agreement. A freed id comes round again only after a
 * hundred million others, so a message that was never received cannot reach a later communicator.
 */
public final class ContextIds {
  private final Set<Integer> live = new HashSet<>();
  private int next;

  /** Returns the first of the ids for a communicator's lanes. */
  public synchronized int take() {
    int id;
    do {
      id = next;
      next = (next + Context.IDS) & Integer.MAX_VALUE;
    } while (!live.add(id));
    return id;
  }

  /** Returns whether an id is the first of a communicator's. */
  public synchronized boolean isTaken(int id) {
    return live.contains(id);
  }

  public synchronized void free(int id) {
    live.remove(id);
  }
}
