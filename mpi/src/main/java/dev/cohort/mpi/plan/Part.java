package dev.cohort.mpi.plan;

import java.util.ArrayList;
import java.util.List;

/** Runs the plan of one group as a part of a larger plan, by renaming its ranks and slots. */
final class Part {
  private final PlanBuilder whole;
  private final List<Integer> ranks;
  private final Place input;
  private final Place result;
  private Place scratch = Slot.SCRATCH.at(0);

  private Part(PlanBuilder whole, List<Integer> ranks, Place input, Place result) {
    this.whole = whole;
    this.ranks = ranks;
    this.input = input;
    this.result = result;
  }

  /** Returns a part for some ranks, whose send and receive buffers are at the given places. */
  static Part among(PlanBuilder whole, List<Integer> ranks, Place input, Place result) {
    return new Part(whole, ranks, input, result);
  }

  /** Returns such a part for the local group. */
  static Part local(PlanBuilder whole, Place input, Place result) {
    return among(whole, range(0, whole.call.size()), input, result);
  }

  /**
   * Returns a part for the group that faces a call's root, with the root as an extra, last rank.
   */
  static Part withRoot(PlanBuilder whole) {
    Call call = whole.call;
    boolean isRoot = call.root() == Call.THIS_RANK;
    List<Integer> ranks = isRoot ? range(call.size(), call.remoteSize()) : range(0, call.size());
    ranks.add(isRoot ? call.rank() : call.size() + call.root());
    return among(whole, ranks, Slot.SEND.at(0), Slot.RECEIVE.at(0));
  }

  private static List<Integer> range(int first, int count) {
    List<Integer> ranks = new ArrayList<>();
    for (int rank = first; rank < first + count; rank++) {
      ranks.add(rank);
    }
    return ranks;
  }

  /** Appends a plan, whose last messages may still be in flight afterwards. */
  void add(Plan plan) {
    scratch = whole.scratch(plan.scratchBytes());
    int cutOfWhole = whole.cut;
    for (int i = 0; i < plan.steps().size(); i++) {
      Step step = plan.steps().get(i);
      whole.cut = cutOfWhole | plan.cuts().get(i);
      if (step instanceof Step.Send signal && signal.bytes() == 0) {
        whole.sendSignal(peer(signal.peer()));
      } else if (step instanceof Step.Receive signal && signal.bytes() == 0) {
        whole.receiveSignal(peer(signal.peer()));
      } else if (step instanceof Step.Send(int peer, Place from, long bytes)) {
        whole.send(peer(peer), place(from), bytes);
      } else if (step instanceof Step.Receive(int peer, Place into, long bytes)) {
        whole.receive(peer(peer), place(into), bytes);
      } else if (step
          instanceof
          Step.ReceiveAndReduce(int peer, Place local, Place into, long bytes, boolean first)) {
        whole.receiveAndReduce(peer(peer), place(local), place(into), bytes, first);
      } else if (step instanceof Step.Copy(Place from, Place into, long bytes)) {
        whole.copy(place(from), place(into), bytes);
      } else if (step instanceof Step.Reduce(Place left, Place right, Place into, long bytes)) {
        whole.reduce(place(left), place(right), place(into), bytes);
      } else {
        whole.await();
      }
    }
    whole.cut = cutOfWhole;
  }

  private int peer(int rank) {
    return ranks.get(rank);
  }

  private Place place(Place place) {
    Slot slot = place.slot();
    return (slot == Slot.SEND ? input : slot == Slot.RECEIVE ? result : scratch)
        .plus(place.offset());
  }
}
