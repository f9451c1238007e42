package dev.cohort.omp.runtime;

import org.jspecify.annotations.Nullable;

/** A chain of loops' counters. Each thread walks it at its own pace, as {@code nowait} allows. */
final class Shares {
  final Share share;
  private final long number;
  private volatile @Nullable Shares next;

  Shares(long number, Share share) {
    this.number = number;
    this.share = share;
  }

  Shares next(Nodes nodes) {
    Shares known = next;
    return known != null ? known : extend(nodes);
  }

  private synchronized Shares extend(Nodes nodes) {
    Shares known = next;
    if (known == null) {
      known = new Shares(number + 1, nodes.share(number));
      next = known;
    }
    return known;
  }
}
