package dev.cohort.omp.runtime;

import java.util.concurrent.atomic.AtomicLong;

/** A loop's counters on one node. */
final class LocalShare implements Share {
  private final AtomicLong chunks = new AtomicLong();
  private volatile long turn;

  @Override
  public long nextChunk() {
    return chunks.getAndIncrement();
  }

  @Override
  public void awaitTurn(Member member, long iteration) {
    for (int round = 0; turn != iteration; ) {
      round = member.pauses.pause(round);
    }
  }

  @Override
  public void passTurn(Member member, long iteration) {
    turn = iteration;
    member.team.wake();
  }
}
