package dev.cohort.mpi.engine;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;

/** Checks what a peer says, before this rank allocates or copies on its word. */
public final class Protocol {
  private Protocol() {}

  /** Throws unless a rule was kept. In the midst of progress, that stops the engine. */
  public static void require(boolean kept, String breach) {
    if (!kept) {
      throw new MpiException(ErrorClass.INTERN, "a peer broke the protocol, with " + breach);
    }
  }
}
