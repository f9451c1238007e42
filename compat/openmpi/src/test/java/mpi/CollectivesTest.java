package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.junit.MpiTest;

class CollectivesTest {
  @MpiTest(ranks = 2)
  void aUsersOperatorWorksAgainAndOnAnotherType(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    Op digits =
        new Op(
            new UserFunction() {
              @Override
              public void call(Object in, Object inOut, int count, Datatype type)
                  throws MPIException {
                for (int i = 0; i < count * type.getExtent(); i++) {
                  ((int[]) inOut)[i] += 10 * ((int[]) in)[i];
                }
              }
            },
            false);
    int[] data = {comm.getRank() + 1, 5, comm.getRank()};
    comm.allReduce(data, data, 1, MPI.INT, digits);
    assertThat(data).containsExactly(12, 5, comm.getRank());
    comm.iAllReduce(data, 1, Datatype.createVector(2, 1, 2, MPI.INT), digits).waitFor();
    assertThat(data).containsExactly(132, 5, 1);
  }

  @MpiTest(ranks = 2)
  void twoUsersOperatorsOrMixedTypesDisagree(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    comm.setErrhandler(MPI.ERRORS_RETURN);
    boolean first = comm.getRank() == 0;
    UserFunction function =
        new UserFunction() {
          @Override
          public void call(Object in, Object inOut, int count, Datatype type) {
            ((int[]) inOut)[0] += first ? ((int[]) in)[0] : 0;
          }
        };
    int[] data = {comm.getRank() + 1};
    assertThatThrownBy(() -> comm.allReduce(data, 1, MPI.INT, new Op(function, true)))
        .hasMessageContainingAll("disagree about the operator", "makes 3", "makes 2");
    Datatype pair = first ? MPI.FLOAT_INT : MPI.SHORT_INT;
    int[] counts = {first ? 3 : 4, first ? 3 : 4};
    int[] places = {0, 4};
    assertThatThrownBy(
            () ->
                comm.allToAllv(
                    new byte[64], counts, places, pair, new byte[64], counts, places, pair))
        .hasMessageContainingAll("disagree", "allToAllv(mixed primitives");
  }

  @MpiTest(ranks = 2)
  void pairsAndComplexNumbersReduce(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    double[] number = {comm.getRank() + 1, 3};
    comm.allReduce(number, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
    assertThat(number).containsExactly(-7, 9);

    byte[] pair = new byte[MPI.doubleInt.getExtent()];
    DoubleInt.Data fields = MPI.doubleInt.getData(pair);
    fields.putValue(-comm.getRank());
    fields.putIndex(comm.getRank() + 40);
    comm.allReduce(pair, 1, MPI.DOUBLE_INT, MPI.MINLOC);
    assertThat(fields.getIndex()).isEqualTo(41);

    int[] ints = {comm.getRank(), 7 - comm.getRank()};
    comm.allReduce(ints, 1, MPI.INT2, MPI.MAXLOC);
    assertThat(ints).containsExactly(1, 6);
  }

  @MpiTest(ranks = 3)
  void displacementsCountExtentsFromASlicesStart(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    int rank = comm.getRank();
    Datatype spaced = Datatype.createResized(MPI.INT, 0, 8);
    int[] all = new int[6];
    comm.allGatherv(
        new int[] {rank + 1},
        1,
        MPI.INT,
        MPI.slice(all, 1),
        new int[] {1, 1, 1, 99},
        new int[] {2, 1, 0},
        spaced);
    assertThat(all).containsExactly(0, 3, 0, 2, 0, 1);

    int[] mine = new int[2];
    comm.scatter(rank == 0 ? all : null, 2, rank == 0 ? MPI.INT : null, mine, 2, MPI.INT, 0);
    assertThat(mine).containsExactly(0, 3 - rank);
  }

  @MpiTest(ranks = 3)
  void neighboursFollowTheTopology(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    int rank = comm.getRank();
    int[] sources = rank == 0 ? new int[] {1, 2} : new int[0];
    int[] degrees = rank == 0 ? new int[] {2, 1} : new int[0];
    int[] targets = rank == 0 ? new int[] {0, 2, 0} : new int[0];
    GraphComm graph = comm.createDistGraph(sources, degrees, targets, MPI.INFO_NULL, false);
    int[] heard = new int[2];
    graph.neighborAllGather(new int[] {rank}, 1, MPI.INT, heard, 1, MPI.INT);
    assertThat(heard[0] + heard[1]).isEqualTo(new int[] {3, 0, 1}[rank]);
  }

  @MpiTest(ranks = 3)
  void anIntercommunicatorsBystandersGiveNoBuffers(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    int rank = comm.getRank();
    Intercomm both = comm.createIntercomm(comm.split(rank / 2, 0), 0, rank < 2 ? 2 : 0, 0);
    int[] got = new int[1];
    int root = new int[] {MPI.PROC_NULL, MPI.ROOT, 1}[rank];
    both.gather(
        rank == 2 ? new int[] {8} : null, 1, MPI.INT, rank == 1 ? got : null, 1, MPI.INT, root);
    assertThat(got).containsExactly(rank == 1 ? 8 : 0);
  }
}
