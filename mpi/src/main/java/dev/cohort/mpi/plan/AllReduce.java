package dev.cohort.mpi.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * Plans for {@code MPI_Allreduce}. All ranks get the same bits, because each element is either
 * computed once, or everywhere from the same operands in the same order.
 */
final class AllReduce {
  private AllReduce() {}

  /**
   * Recursive doubling among a power of two of players. The ranks beyond that number are made up
   * for by pairs of low ranks, in which the even rank plays for both.
   */
  static void butterfly(PlanBuilder plan) {
    int players = Integer.highestOneBit(plan.size);
    int pairs = plan.size - players;
    boolean paired = plan.rank < 2 * pairs;
    Accumulator value = new Accumulator(plan);
    if (paired && plan.rank % 2 == 1) {
      value.send(plan.rank - 1);
      if (plan.inPlace) {
        plan.await();
      }
      plan.receive(plan.rank - 1, Slot.RECEIVE.at(0), plan.call.bytes());
      return;
    }
    int roundsLeft = Integer.numberOfTrailingZeros(players);
    if (paired) {
      value.combine(plan.rank + 1, roundsLeft);
    }
    int player = paired ? plan.rank / 2 : plan.rank - pairs;
    for (int bit = 1; bit < players; bit *= 2) {
      int opponent = player ^ bit;
      int peer = opponent + Math.min(opponent, pairs);
      value.send(peer);
      value.combine(peer, --roundsLeft);
    }
    if (paired) {
      value.send(plan.rank + 1);
    }
    value.finish();
  }

  /** Rank 0 takes all inputs, combines them as the butterfly would, and answers all. */
  static void central(PlanBuilder plan) {
    long bytes = plan.call.bytes();
    Place result = Slot.RECEIVE.at(0);
    if (plan.rank > 0) {
      plan.send(0, plan.input(), bytes);
      if (plan.inPlace) {
        plan.await();
      }
      plan.receive(0, result, bytes);
      return;
    }
    combineAll(plan);
    for (int peer = 1; peer < plan.size; peer++) {
      plan.send(peer, result, bytes);
    }
  }

  /** Every rank takes all inputs, and combines them as the butterfly would. */
  static void direct(PlanBuilder plan) {
    for (int distance = 1; distance < plan.size; distance++) {
      plan.send(plan.around(distance), plan.input(), plan.call.bytes());
    }
    combineAll(plan);
  }

  private static void combineAll(PlanBuilder plan) {
    long bytes = plan.call.bytes();
    List<Place> values = new ArrayList<>();
    for (int peer = 0; peer < plan.size; peer++) {
      values.add(plan.scratch(bytes));
      if (peer == plan.rank) {
        plan.copy(plan.input(), values.getLast(), bytes);
      } else {
        plan.receive(peer, values.getLast(), bytes);
      }
    }
    plan.await();
    combinePairs(plan, values, plan.size - Integer.highestOneBit(plan.size));
    while (values.size() > 1) {
      combinePairs(plan, values, values.size() / 2);
    }
    plan.copy(values.getFirst(), Slot.RECEIVE.at(0), bytes);
  }

  /** Leaves one value for each of the first pairs of values. */
  private static void combinePairs(PlanBuilder plan, List<Place> values, int pairs) {
    for (int pair = 0; pair < pairs; pair++) {
      Place left = values.remove(pair);
      plan.reduce(left, values.get(pair), values.get(pair), plan.call.bytes());
    }
  }

  /** Reduce-scatter by halving, then Bruck's allgather. The operator must commute. */
  static void halving(PlanBuilder plan) {
    Strip result = result(plan);
    Place own = result.at(plan.rank);
    ReduceScatter.halving(plan, result, own);
    AllGather.bruck(plan, result, own);
  }

  /** Pairwise reduce-scatter, then a ring allgather. */
  static void ring(PlanBuilder plan) {
    Strip result = result(plan);
    Place own = result.at(plan.rank);
    ReduceScatter.pairwise(plan, result.partition(), own);
    AllGather.ring(plan, result, own);
  }

  private static Strip result(PlanBuilder plan) {
    return Strip.whole(Partition.split(plan.call), Slot.RECEIVE.at(0));
  }
}
