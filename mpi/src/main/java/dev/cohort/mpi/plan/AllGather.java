package dev.cohort.mpi.plan;

/** Plans for {@code MPI_Allgather} and {@code MPI_Allgatherv}. None needs working space. */
final class AllGather {
  private AllGather() {}

  static void bruck(PlanBuilder plan) {
    Strip result = Gather.result(plan);
    bruck(plan, result, Gather.own(plan, result));
  }

  /** Each rank sends its block to all others at once. */
  static void direct(PlanBuilder plan) {
    Strip result = Gather.result(plan);
    Place own = Gather.own(plan, result);
    for (int distance = 1; distance < plan.size; distance++) {
      plan.send(plan.around(distance), own, result.bytes(plan.rank));
    }
    keep(plan, result, own);
    for (int distance = 1; distance < plan.size; distance++) {
      int peer = plan.around(-distance);
      plan.receive(peer, result.at(peer), result.bytes(peer));
    }
  }

  static void ring(PlanBuilder plan) {
    Strip result = Gather.result(plan);
    ring(plan, result, Gather.own(plan, result));
  }

  /**
   * Each round doubles the blocks that a rank holds, counting from its own. They go straight to
   * their final places, which saves Bruck's closing rotation.
   */
  static void bruck(PlanBuilder plan, Strip result, Place own) {
    int arrived = 1;
    for (int held = 1; held < plan.size; held *= 2) {
      int count = Math.min(held, plan.size - held);
      if (count > arrived) {
        plan.await();
        arrived = held;
      }
      if (count == 1) {
        plan.send(plan.around(-held), own, result.bytes(plan.rank));
      } else {
        result.send(plan, plan.around(-held), new Span(plan.rank, count));
      }
      result.receive(plan, plan.around(held), new Span(plan.around(held), count));
      if (held == 1) {
        keep(plan, result, own);
      }
    }
    if (plan.size == 1) {
      keep(plan, result, own);
    }
  }

  static void ring(PlanBuilder plan, Strip result, Place own) {
    ring(plan, result, own, new Span(plan.rank, 1), new Span(plan.around(1), 1));
  }

  /** Passes each block around the ring, except to a rank that holds it from the start. */
  static void ring(PlanBuilder plan, Strip result, Place own, Span held, Span heldByNext) {
    for (int round = 0; round < plan.size; round++) {
      int leaving = plan.around(-round);
      if (!heldByNext.contains(leaving)) {
        if (!held.contains(leaving)) {
          plan.await();
        }
        plan.send(plan.around(1), round == 0 ? own : result.at(leaving), result.bytes(leaving));
      }
      int arriving = plan.around(-round - 1);
      if (!held.contains(arriving)) {
        plan.receive(plan.around(-1), result.at(arriving), result.bytes(arriving));
      }
      if (round == 0) {
        keep(plan, result, own);
      }
    }
  }

  private static void keep(PlanBuilder plan, Strip result, Place own) {
    plan.copy(own, result.at(plan.rank), result.bytes(plan.rank));
  }
}
