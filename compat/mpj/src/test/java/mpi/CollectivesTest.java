package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.junit.MpiTest;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class CollectivesTest {
  private static final Op JOIN =
      new Op(
          new User_function() {
            @Override
            public void Call(Object in, int from, Object inOut, int to, int count, Datatype type) {
              for (int i = 0; i < count; i++) {
                if (inOut instanceof String[] words) {
                  words[to + i] = ((String[]) in)[from + i] + words[to + i];
                } else {
                  ((int[]) inOut)[to + i] += 10 * ((int[]) in)[from + i];
                }
              }
            }
          },
          false);

  @MpiTest(ranks = 2)
  void twoUsersOperatorsDisagree(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    User_function last =
        new User_function() {
          @Override
          public void Call(Object in, int from, Object inOut, int to, int count, Datatype type) {}
        };
    Op op = comm.Rank() == 0 ? JOIN : new Op(last, false);
    int[] data = {comm.Rank() + 1};
    assertThatThrownBy(() -> comm.Allreduce(data, 0, new int[1], 0, 1, MPI.INT, op))
        .hasMessageContainingAll("disagree about the operator", "makes 12", "makes 2");
  }

  @MpiTest(ranks = 3)
  void oneArrayMayBeBothBuffers(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    int rank = comm.Rank();
    double[] sum = {-1, rank};
    comm.Allreduce(sum, 1, sum, 1, 1, MPI.DOUBLE, MPI.SUM);
    assertThat(sum).containsExactly(-1, 3);

    int[] all = {rank + 1, 0, 0};
    comm.Allgather(all, 0, 1, MPI.INT, all, 0, 1, MPI.INT);
    assertThat(all).containsExactly(1, 2, 3);

    int[] ones = {1, 1, 1};
    comm.Alltoallv(
        all, 0, ones, new int[] {2, 1, 0}, MPI.INT, all, 0, ones, new int[] {0, 1, 2}, MPI.INT);
    assertThat(all).containsOnly(3 - rank);
  }

  @MpiTest(ranks = 3)
  void onlyTheRootNeedsTheRootsArguments(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    boolean root = comm.Rank() == 1;
    int[] all = root ? new int[5] : null;
    int[] counts = root ? new int[] {1, 0, 2, 99} : null;
    int[] places = root ? new int[] {3, 0, 0, 99} : null;
    int count = new int[] {1, 0, 2}[comm.Rank()];
    comm.Gatherv(new int[] {7, 8}, 0, count, MPI.INT, all, 1, counts, places, MPI.INT, 1);
    assertThat(all).isEqualTo(root ? new int[] {0, 7, 8, 0, 7} : null);
  }

  @MpiTest(ranks = 3)
  void objectsHonourOffsetsAndRankOrder(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    int rank = comm.Rank();
    String[] mine = new String[2];
    comm.Scatter(new String[] {"-", "a", "b", "c"}, 1, 1, MPI.OBJECT, mine, 1, 1, MPI.OBJECT, 2);
    assertThat(mine).containsExactly(null, "abc".substring(rank, rank + 1));

    comm.Scan(mine, 1, mine, 0, 1, MPI.OBJECT, JOIN);
    assertThat(mine[0]).isEqualTo("abc".substring(0, rank + 1));

    String[] three = {"x" + rank, "y" + rank, "z" + rank};
    comm.Reduce_scatter(three, 0, mine, 0, new int[] {1, 1, 1}, MPI.OBJECT, JOIN);
    assertThat(mine[0]).isEqualTo("#0#1#2".replace('#', "xyz".charAt(rank)));
  }

  @MpiTest(ranks = 2)
  void noElementReceivesTwice(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    refusesOverlap(comm, MPI.INT, new int[4], new int[4]);
    refusesOverlap(comm, MPI.OBJECT, new String[4], new String[4]);
  }

  /** Each rank names itself as the root, or the other, so that both receive and neither waits. */
  private static void refusesOverlap(Intracomm comm, Datatype base, Object from, Object into) {
    Datatype twice = Datatype.Vector(2, 1, 0, base);
    int rank = comm.Rank();
    List<ThrowingCallable> calls =
        List.of(
            () -> comm.Bcast(into, 0, 1, twice, 1 - rank),
            () -> comm.Gather(from, 0, 2, base, into, 0, 1, twice, rank),
            () -> comm.Scatter(from, 0, 2, base, into, 0, 1, twice, 0),
            () -> comm.Allgather(from, 0, 2, base, into, 0, 1, twice),
            () -> comm.Alltoall(from, 0, 2, base, into, 0, 1, twice),
            () -> comm.Reduce(from, 0, into, 0, 1, twice, JOIN, rank),
            () -> comm.Allreduce(from, 0, into, 0, 1, twice, JOIN),
            () -> comm.Scan(from, 0, into, 0, 1, twice, JOIN));
    for (ThrowingCallable call : calls) {
      assertThatThrownBy(call).isInstanceOf(MPIException.class).hasMessageContaining("twice");
    }
  }

  @MpiTest(ranks = 2)
  void operatorsWorkOnPairsAndAgain(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    float[] best = new float[2];
    comm.Allreduce(
        new float[] {comm.Rank() - 5, comm.Rank()}, 0, best, 0, 1, MPI.FLOAT2, MPI.MAXLOC);
    assertThat(best).containsExactly(-4, 1);
    for (int round = 1; round < 3; round++) {
      int[] digits = new int[1];
      comm.Allreduce(new int[] {round + comm.Rank()}, 0, digits, 0, 1, MPI.INT, JOIN);
      assertThat(digits).containsExactly(11 * round + 1);
    }
  }

  @MpiTest(ranks = 3)
  void ranksThatAreLeftOutGetNull(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    boolean out = comm.Rank() == 2;
    assertThat(comm.Split(out ? MPI.UNDEFINED : 0, 0) == null).isEqualTo(out);
    Cartcomm line = comm.Create_cart(new int[] {2}, new boolean[] {false}, false);
    assertThat(line == null).isEqualTo(out);
    if (!out) {
      ShiftParms shift = ((Cartcomm) line.clone()).Shift(0, 1);
      assertThat(shift.rank_dest).isEqualTo(comm.Rank() == 0 ? 1 : MPI.PROC_NULL);
    }
  }
}
