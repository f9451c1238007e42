package dev.cohort.mpi.plan;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans for intercommunicators, made of the algorithms for one group. They come in three kinds:
 *
 * <ul>
 *   <li>A barrier and an all-to-all run on a ring of both groups. Each group counts from itself,
 *       which is harmless because their algorithms look the same from anywhere on a ring.
 *   <li>The root of a broadcast, gather or scatter joins the other group for the call.
 *   <li>In the others, data meets at rank 0, the leader, who trades it with the other group.
 * </ul>
 */
final class BetweenGroups {
  private static final Place INPUT = Slot.SEND.at(0);
  private static final Place RESULT = Slot.RECEIVE.at(0);

  /** The {@link Plan#cuts cut} of a message with a whole group's blocks. */
  private static final int ALL_BLOCKS = 1;

  private final Call call;
  private final Placement placement;
  private final @Nullable String preferred;
  private final PlanBuilder plan;
  private final boolean leads;
  private final int remoteLeader;

  private BetweenGroups(Call call, Placement placement, @Nullable String preferred) {
    this.call = call;
    this.placement = placement;
    this.preferred = preferred;
    this.plan = new PlanBuilder(call);
    this.leads = call.rank() == 0;
    this.remoteLeader = call.size();
  }

  /** Plans a call, with the named algorithm in each part that it applies to. */
  static Plan plan(Call call, Placement placement, @Nullable String preferred) {
    if (call.inPlace()) {
      throw new MpiException(ErrorClass.BUFFER, "no call on an intercommunicator works in place");
    }
    return call.root() == Call.OTHER_RANK
        ? new Plan(List.of(), 0)
        : new BetweenGroups(call, placement, preferred).build();
  }

  /** Returns the calls on one group whose algorithms a call may use. */
  static List<Call> parts(Call call) {
    List<Collective> collectives =
        switch (call.collective()) {
          case ALL_GATHER -> List.of(Collective.GATHER, Collective.BROADCAST);
          case ALL_GATHERV -> List.of(Collective.BROADCAST);
          case ALL_REDUCE -> List.of(Collective.REDUCE, Collective.BROADCAST);
          case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
              List.of(Collective.REDUCE, Collective.SCATTER);
          default -> List.of(call.collective());
        };
    List<Call> parts = new ArrayList<>();
    for (Collective collective : collectives) {
      parts.add(ledCall(call, collective, call.size(), call.bytes(), List.of()));
    }
    return parts;
  }

  private Plan build() {
    switch (call.collective()) {
      case BARRIER -> {
        return Algorithm.BARRIER_DISSEMINATION.plan(call);
      }
      case ALL_TO_ALL, ALL_TO_ALLV -> {
        int ranks = Math.max(call.size(), call.remoteSize());
        long bytes = Math.max(call.bytes(), call.remoteBytes());
        return choose(call.collective(), ranks, bytes).plan(call);
      }
      case BROADCAST, GATHER, GATHERV, SCATTER, SCATTERV -> joinRoot();
      case ALL_GATHER, ALL_GATHERV -> allGather();
      case REDUCE -> reduce();
      case ALL_REDUCE -> {
        reduceAndTrade(call.bytes(), RESULT);
        broadcast(call.bytes());
      }
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduceScatter();
      default ->
          throw new MpiException(
              ErrorClass.COMM, call.collective() + " is not defined on an intercommunicator");
    }
    return plan.build();
  }

  /** The root comes last and works in place, so the block that it lacks is never touched. */
  private void joinRoot() {
    boolean isRoot = call.root() == Call.THIS_RANK;
    int root = isRoot ? call.remoteSize() : call.size();
    var joined =
        new Call(
            call.collective(),
            isRoot ? root : call.rank(),
            root + 1,
            root,
            call.bytes(),
            withEmptyBlock(call.sendBytes()),
            withEmptyBlock(call.receiveBytes()),
            call.unit(),
            call.commutative(),
            isRoot);
    Part.withRoot(plan).add(Planner.plan(joined, preferred));
  }

  /** Each direction gathers at the receiving group's leader, by the route that suits its blocks. */
  private void allGather() {
    if (gathersUpATree(call.size(), call.bytes())) {
      long bytes = call.size() * call.bytes();
      Place gathered = collect(Collective.GATHER, call.bytes(), bytes);
      plan.cut = ALL_BLOCKS;
      sendFromLeader(remoteLeader, gathered, bytes);
      plan.cut = 0;
    } else {
      plan.send(remoteLeader, INPUT, call.bytes());
    }
    Partition blocks = Partition.of(call.remoteSize(), call.remoteBytes(), call.receiveBytes());
    if (leads) {
      if (gathersUpATree(call.remoteSize(), call.remoteBytes())) {
        plan.cut = ALL_BLOCKS;
        plan.receive(remoteLeader, RESULT, blocks.total());
        plan.cut = 0;
      } else {
        for (int rank = 0; rank < call.remoteSize(); rank++) {
          plan.receive(remoteLeader + rank, RESULT.plus(blocks.offset(rank)), blocks.bytes(rank));
        }
      }
      plan.await();
    }
    broadcast(blocks.total());
  }

  /** In an allgatherv no rank knows the blocks of its own group, so none can relay them. */
  private boolean gathersUpATree(int ranks, long bytes) {
    return call.collective() == Collective.ALL_GATHER
        && choose(Collective.GATHER, ranks, bytes) == Algorithm.GATHER_BINOMIAL;
  }

  private void reduce() {
    long bytes = call.bytes();
    if (call.root() == Call.THIS_RANK) {
      plan.receive(remoteLeader, RESULT, bytes);
    } else {
      sendFromLeader(remoteLeader + call.root(), collect(Collective.REDUCE, bytes, bytes), bytes);
    }
  }

  private void reduceScatter() {
    Partition blocks = Partition.received(call);
    long bytes = blocks.total();
    Place vector = leads && call.size() > 1 ? plan.scratch(bytes) : RESULT;
    reduceAndTrade(bytes, vector);
    // Every rank knows every block, so even uneven ones may go down a tree.
    Algorithm scatter = choose(Collective.SCATTER, call.size(), bytes / call.size());
    Call part =
        ledCall(
            call, Collective.SCATTER, call.size(), blocks.bytes(call.rank()), call.receiveBytes());
    Part.local(plan, vector, RESULT).add(scatter.plan(part));
  }

  /** Leaves the remote group's reduction with the leader. */
  private void reduceAndTrade(long bytes, Place into) {
    sendFromLeader(remoteLeader, collect(Collective.REDUCE, bytes, bytes), bytes);
    if (leads) {
      plan.receive(remoteLeader, into, bytes);
      plan.await();
    }
  }

  /** Gathers or reduces the local group's inputs, and returns where the leader has the outcome. */
  private Place collect(Collective collective, long inputBytes, long outcomeBytes) {
    if (call.size() == 1) {
      return INPUT;
    }
    Place outcome = plan.scratch(leads ? outcomeBytes : 0);
    Part.local(plan, INPUT, outcome).add(planLocally(collective, inputBytes));
    return outcome;
  }

  private void sendFromLeader(int peer, Place collected, long bytes) {
    if (leads) {
      plan.await();
      plan.send(peer, collected, bytes);
    }
  }

  private void broadcast(long bytes) {
    Part.local(plan, INPUT, RESULT).add(planLocally(Collective.BROADCAST, bytes));
  }

  private Plan planLocally(Collective collective, long bytes) {
    return Planner.plan(
        ledCall(call, collective, call.size(), bytes, List.of()), placement, preferred);
  }

  /** Returns the algorithm that one group would use for equal blocks. */
  private Algorithm choose(Collective collective, int ranks, long bytes) {
    return Planner.choose(ledCall(call, collective, ranks, bytes, List.of()), preferred);
  }

  /** Returns a call on one group, with its leader as the root. */
  private static Call ledCall(
      Call call, Collective collective, int ranks, long bytes, List<Long> sent) {
    return new Call(
        collective,
        call.rank(),
        ranks,
        0,
        bytes,
        sent,
        List.of(),
        call.unit(),
        call.commutative(),
        false);
  }

  private static List<Long> withEmptyBlock(List<Long> listed) {
    if (listed.isEmpty()) {
      return listed;
    }
    List<Long> longer = new ArrayList<>(listed);
    longer.add(0L);
    return longer;
  }
}
