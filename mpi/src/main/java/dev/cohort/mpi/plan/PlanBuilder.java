package dev.cohort.mpi.plan;

import java.util.ArrayList;
import java.util.List;

/** Collects one rank's steps, and leaves out those that would do nothing. */
final class PlanBuilder {
  private static final Step AWAIT = new Step.Await();

  final Call call;
  final int rank;

  /** The number of ranks that steps may name, which includes a remote group. */
  final int size;

  /** Whether this rank works in place, which the non-roots of a rooted call never do. */
  final boolean inPlace;

  /** The {@link Plan#cuts cut} of the steps to come. */
  int cut;

  private final List<Step> steps = new ArrayList<>();
  private final List<Integer> cuts = new ArrayList<>();
  private long scratchInUse;
  private long scratchBytes;
  private boolean sharesScratch;
  private boolean inFlight;
  private boolean mustAwait;

  PlanBuilder(Call call) {
    this.call = call;
    this.rank = call.rank();
    this.size = call.size() + call.remoteSize();
    Collective collective = call.collective();
    boolean rootOnly =
        collective == Collective.REDUCE
            || collective == Collective.GATHER
            || collective == Collective.SCATTER;
    this.inPlace = call.inPlace() && (!rootOnly || call.rank() == call.root());
  }

  static boolean same(Place one, Place other) {
    return one.slot() == other.slot() && one.offset() == other.offset();
  }

  /** Returns the rank at a distance from this one, which may be negative, around a ring. */
  int around(int distance) {
    return Math.floorMod((long) rank + distance, size);
  }

  boolean isRoot() {
    return rank == call.root();
  }

  /** Returns the start of the input of a reduction or an all-to-all. */
  Place input() {
    return (inPlace ? Slot.RECEIVE : Slot.SEND).at(0);
  }

  /** Reserves working space, just after what was reserved last. */
  Place scratch(long bytes) {
    Place start = Slot.SCRATCH.at(scratchInUse);
    scratchInUse += bytes;
    scratchBytes = Math.max(scratchBytes, scratchInUse);
    return start;
  }

  /** Lets later reservations reuse all working space. */
  void releaseScratch() {
    scratchInUse = 0;
  }

  /** Promises that one working space would do for all ranks. */
  void shareScratch() {
    sharesScratch = true;
  }

  void send(int peer, Place from, long bytes) {
    if (bytes > 0) {
      start(new Step.Send(peer, from, bytes));
    }
  }

  void receive(int peer, Place into, long bytes) {
    if (bytes > 0) {
      start(new Step.Receive(peer, into, bytes));
    }
  }

  /** Combines a peer's data with local data, with the lower rank's as the left operand. */
  void receiveAndReduce(int peer, Place local, Place into, long bytes) {
    receiveAndReduce(peer, local, into, bytes, peer < rank);
  }

  void receiveAndReduce(int peer, Place local, Place into, long bytes, boolean peerFirst) {
    if (bytes > 0) {
      start(new Step.ReceiveAndReduce(peer, local, into, bytes, peerFirst));
    }
  }

  /** Sends an empty message to one rank and receives one from another. */
  void signal(int to, int from) {
    sendSignal(to);
    receiveSignal(from);
  }

  void sendSignal(int to) {
    start(new Step.Send(to, Slot.SCRATCH.at(0), 0));
  }

  void receiveSignal(int from) {
    start(new Step.Receive(from, Slot.SCRATCH.at(0), 0));
  }

  void copy(Place from, Place into, long bytes) {
    if (bytes > 0 && !same(from, into)) {
      add(new Step.Copy(from, into, bytes));
    }
  }

  void reduce(Place left, Place right, Place into, long bytes) {
    if (bytes > 0) {
      add(new Step.Reduce(left, right, into, bytes));
    }
  }

  /** Makes the next step, if there is one, wait for the messages in flight, if there are any. */
  void await() {
    mustAwait = inFlight;
  }

  Plan build() {
    return new Plan(List.copyOf(steps), List.copyOf(cuts), scratchBytes, sharesScratch);
  }

  private void start(Step message) {
    add(message);
    inFlight = true;
  }

  private void add(Step step) {
    if (mustAwait) {
      mustAwait = false;
      inFlight = false;
      add(AWAIT);
    }
    steps.add(step);
    cuts.add(cut);
  }
}
