package dev.cohort.mpi.plan;

/** Plans for {@code MPI_Barrier}. */
final class Barrier {
  private Barrier() {}

  /** Rank 0 hears from all, and then answers all. */
  static void central(PlanBuilder plan) {
    if (plan.rank > 0) {
      plan.signal(0, 0);
      return;
    }
    for (int peer = 1; peer < plan.size; peer++) {
      plan.receiveSignal(peer);
    }
    plan.await();
    for (int peer = 1; peer < plan.size; peer++) {
      plan.sendSignal(peer);
    }
  }

  /** Each rank signals to all others at once. */
  static void direct(PlanBuilder plan) {
    for (int distance = 1; distance < plan.size; distance++) {
      plan.sendSignal(plan.around(distance));
    }
    for (int distance = 1; distance < plan.size; distance++) {
      plan.receiveSignal(plan.around(-distance));
    }
  }

  /** Each round doubles the number of ranks that a rank has heard of. */
  static void dissemination(PlanBuilder plan) {
    for (int distance = 1; distance < plan.size; distance *= 2) {
      // A last round that adds few ranks has nothing to learn from the round before it.
      if (plan.size - distance > distance / 2) {
        plan.await();
      }
      plan.signal(plan.around(distance), plan.around(-distance));
    }
  }
}
