package dev.cohort.omp.runtime;

/** What the threads of a dynamic, guided or ordered loop have in common. Any thread may call. */
public interface Share {
  /** Returns 0, 1, 2 and so on, each to one thread of the whole team. */
  long nextChunk();

  /** Waits until the iterations before one have passed on their turn. */
  void awaitTurn(Member member, long iteration);

  /** Gives the turn, which the caller has, to an iteration. */
  void passTurn(Member member, long iteration);
}
