package dev.cohort.mpi.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A rank that disagrees about a call's length never ends it with data from one that differs. */
class CutsTest {
  private static final int TRIALS = 4000;

  /** What a receive can check, and what it cannot: the lengths of the calls behind the data. */
  private record Message(long bytes, int cut, boolean failed, long call, boolean mixed) {}

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_NONE,
      names = {"NEIGHBOR.*", ".*V", "BARRIER", "REDUCE_SCATTER"})
  void noPiecePassesForAWhole(Collective collective) {
    var random = new Random(collective.name().hashCode());
    for (int trial = 0; trial < TRIALS; trial++) {
      int size = 2 + random.nextInt(trial % 10 == 0 ? 19 : 9);
      boolean twoGroups = trial % 4 == 0 && !collective.name().endsWith("SCAN");
      int first = twoGroups ? 1 + random.nextInt(size - 1) : size;
      int root = collective.hasRoot() ? random.nextInt(first) : 0;
      int[] hosts = random.ints(size, 0, 1 + random.nextInt(6)).sorted().toArray();
      long shorter = 8L << random.nextInt(14);
      long longer = shorter * (2 + random.nextInt(size));
      int odd = random.nextInt(size);
      boolean oddIsLonger = random.nextBoolean();
      boolean commutes = random.nextInt(4) > 0;
      List<Rank> ranks = new ArrayList<>();
      for (int rank = 0; rank < size; rank++) {
        long bytes = (rank == odd) == oddIsLonger ? longer : shorter;
        int start = rank < first ? 0 : first;
        int end = rank < first ? first : size;
        boolean facesRoot = !twoGroups || start > 0 || !collective.hasRoot();
        int ownRoot = facesRoot ? root : rank == root ? Call.THIS_RANK : Call.OTHER_RANK;
        int local = end - start;
        // Between two groups, this call's vector is as long in both.
        long block =
            twoGroups && collective == Collective.REDUCE_SCATTER_BLOCK
                ? bytes * (size - local)
                : bytes;
        var call =
            new Call(
                collective,
                rank - start,
                local,
                ownRoot,
                block,
                List.of(),
                List.of(),
                8,
                commutes,
                false,
                size - local,
                block,
                null);
        var placement = Placement.of(IntStream.range(start, end).map(r -> hosts[r]).toArray());
        ranks.add(new Rank(rank, start, size, bytes, Planner.plan(call, placement, null)));
      }
      run(ranks);
      boolean toRoot = collective == Collective.GATHER || collective == Collective.REDUCE;
      assertThat(toRoot ? List.of(ranks.get(root)) : ranks)
          .as("trial %d: rank %d of %d, %d or %d bytes", trial, odd, size, shorter, longer)
          .noneMatch(Rank::endsWrongly);
    }
  }

  private static void run(List<Rank> ranks) {
    Map<List<Integer>, Queue<Message>> mail = new HashMap<>();
    for (boolean moved = true; moved; ) {
      moved = false;
      for (Rank rank : ranks) {
        moved |= rank.advance(mail);
      }
    }
  }

  /** Sends never wait, which lets the most ranks reach their ends. */
  private static final class Rank {
    private final int rank;
    private final int start;
    private final int size;
    private final long bytes;
    private final Plan plan;
    private final Queue<Integer> receives = new ArrayDeque<>();
    private int next;
    private boolean failed;
    private boolean mixed;

    Rank(int rank, int start, int size, long bytes, Plan plan) {
      this.rank = rank;
      this.start = start;
      this.size = size;
      this.bytes = bytes;
      this.plan = plan;
    }

    boolean endsWrongly() {
      return next > plan.steps().size() && mixed && !failed;
    }

    boolean advance(Map<List<Integer>, Queue<Message>> mail) {
      int before = next;
      for (; next <= plan.steps().size(); next++) {
        Step step = next < plan.steps().size() ? plan.steps().get(next) : new Step.Await();
        if (step instanceof Step.Send(int peer, Place _, long length)) {
          box(mail, rank, (start + peer) % size)
              .add(new Message(length, plan.cuts().get(next), failed, bytes, mixed));
        } else if (step instanceof Step.Receive || step instanceof Step.ReceiveAndReduce) {
          receives.add(next);
        } else if (step instanceof Step.Await && !takeAll(mail)) {
          break;
        }
      }
      return next > before;
    }

    private boolean takeAll(Map<List<Integer>, Queue<Message>> mail) {
      for (; !receives.isEmpty(); receives.remove()) {
        Step step = plan.steps().get(receives.element());
        Step.Receive receive =
            step instanceof Step.ReceiveAndReduce both
                ? new Step.Receive(both.peer(), both.into(), both.bytes())
                : (Step.Receive) step;
        Message came = box(mail, (start + receive.peer()) % size, rank).poll();
        if (came == null) {
          return false;
        }
        int cut = plan.cuts().get(receives.element());
        failed |= came.failed || came.bytes != receive.bytes() || came.cut != cut;
        mixed |= came.mixed || came.call != bytes;
      }
      return true;
    }

    private static Queue<Message> box(Map<List<Integer>, Queue<Message>> mail, int from, int to) {
      return mail.computeIfAbsent(List.of(from, to), _ -> new ArrayDeque<>());
    }
  }
}
