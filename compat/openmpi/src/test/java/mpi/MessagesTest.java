package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class MessagesTest {
  private static final class Particle extends Struct {
    final int kind = addShort();
    final int place = setOffset(8).addDouble(2);

    @Override
    protected View newData() {
      return new View();
    }

    final class View extends Struct.Data {
      void set(int k, double y) {
        putShort(kind, (short) k);
        putDouble(place, 1, y);
      }

      double product() {
        return getShort(kind) * getDouble(place, 1);
      }
    }
  }

  @MpiTest(ranks = 2)
  void arraysSlicesAndDirectBuffersMixInNonblockingCalls(dev.cohort.mpi.Comm world)
      throws MPIException {
    Intracomm comm = Intracomm.of(world);
    int other = 1 - comm.getRank();
    IntBuffer direct = MPI.newIntBuffer(2).put(comm.getRank()).put(9);
    int[] got = new int[5];
    Request[] requests = {
      comm.iRecv(got, 2, MPI.INT, MPI.ANY_SOURCE, 1),
      comm.iRecv(MPI.slice(got, 3), 2, MPI.INT, other, MPI.ANY_TAG),
      comm.iSend(direct, 2, MPI.INT, other, 1),
      comm.isSend(new int[] {4}, 1, MPI.INT, other, 2)
    };
    Status second = Request.waitAllStatus(requests)[1];
    assertThat(got).containsExactly(other, 9, 0, 4, 0);
    assertThat(
            List.of(
                second.getSource(),
                second.getTag(),
                second.getCount(MPI.INT),
                second.getCount(MPI.INT2)))
        .containsExactly(other, 2, 1, MPI.UNDEFINED);
    assertThat(requests).allMatch(Request::isNull);
    assertThat(Request.waitSome(requests)).isNull();
  }

  @MpiTest(ranks = 1)
  void persistentRequestsOutliveTheirRuns(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    long[] got = new long[1];
    Prequest receive = comm.recvInit(got, 1, MPI.LONG, 0, 0);
    Request[] requests = {MPI.REQUEST_NULL, receive};
    for (long round = 1; round < 3; round++) {
      receive.start();
      assertThat(Request.testAnyStatus(requests)).isNull();
      world.send(Buf.of(new long[] {round}), 0, 0);
      assertThat(Request.waitAny(requests)).isEqualTo(1);
      assertThat(got).containsExactly(round);
    }
    assertThat(receive.isNull()).isFalse();
    assertThat(Request.waitAny(requests)).isEqualTo(MPI.UNDEFINED);
  }

  @MpiTest(ranks = 1)
  void aRequestWhoseStatusWasSeenStaysActive(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    Prequest receive = comm.recvInit(new int[1], 1, MPI.INT, 0, 7);
    Request[] requests = {comm.iRecv(new int[1], 1, MPI.INT, 0, 8), receive};
    arriveAndBeSeen(receive, comm);
    Status status = Request.waitAnyStatus(requests);
    assertThat(List.of(status.getIndex(), status.getTag())).containsExactly(1, 7);

    arriveAndBeSeen(receive, comm);
    assertThat(Request.waitSome(requests)).containsExactly(1);

    comm.send(new int[1], 1, MPI.INT, 0, 8);
    arriveAndBeSeen(receive, comm);
    assertThat(Request.testSome(requests)).containsExactly(0, 1);
    assertThat(Request.waitAny(requests)).isEqualTo(MPI.UNDEFINED);
  }

  private static void arriveAndBeSeen(Prequest receive, Comm comm) throws MPIException {
    receive.start();
    assertThat(Request.testAnyStatus(new Request[] {receive})).isNull();
    comm.send(new int[1], 1, MPI.INT, 0, 7);
    while (receive.getStatus() == null) {
      Thread.yield();
    }
  }

  @MpiTest(ranks = 1)
  void structsAreLaidOutAsInC(dev.cohort.mpi.Comm world) throws MPIException {
    var particle = new Particle();
    assertThat(particle.getExtent()).isEqualTo(24);
    byte[] sent = new byte[48];
    particle.<Particle.View>getData(sent, 1).set(3, 0.5);
    ByteBuffer got = MPI.newByteBuffer(48);
    Datatype type = particle.getType();
    Status status = Intracomm.of(world).sendRecv(sent, 2, type, 0, 0, got, 2, type, 0, 0);
    assertThat(particle.<Particle.View>getData(got, 1).product()).isEqualTo(1.5);
    assertThat(status.getElements(type)).isEqualTo(6);
    status.setElements(type, 4);
    assertThat(status.getCount(MPI.BYTE)).isEqualTo(20);
  }

  @MpiTest(ranks = 1)
  void aNegativeStrideReachesBackFromASlice(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    Datatype backwards = Datatype.createVector(3, 1, -1, MPI.INT);
    int[] numbers = {1, 2, 3, 4};
    IntBuffer direct = MPI.newIntBuffer(4).put(numbers);
    for (IntBuffer slice : List.of(MPI.slice(numbers, 2), MPI.slice(direct, 2))) {
      int[] got = new int[3];
      comm.sendRecv(slice, 1, backwards, 0, 0, got, 3, MPI.INT, 0, 0);
      assertThat(got).containsExactly(3, 2, 1);
    }
    assertThat(classOf(() -> comm.send(MPI.slice(direct, 1), 1, backwards, 0, 0)))
        .isEqualTo(MPI.ERR_BUFFER);
  }

  @MpiTest(ranks = 1)
  void errorsHaveOpenMpisNumbers(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    comm.send(new int[2], 2, MPI.INT, 0, 0);
    Request tooShort = comm.iRecv(new int[1], 1, MPI.INT, 0, 0);
    assertThat(classOf(tooShort::waitFor)).isEqualTo(MPI.ERR_TRUNCATE);
    assertThat(classOf(() -> comm.send(new int[1], 1, MPI.INT, 1, 0))).isEqualTo(MPI.ERR_RANK);
    assertThat(classOf(() -> comm.send(new int[1], 2, MPI.INT, 0, 0))).isEqualTo(MPI.ERR_BUFFER);
    assertThat(classOf(() -> comm.send("text", 1, MPI.CHAR, 0, 0))).isEqualTo(MPI.ERR_BUFFER);
    assertThat(classOf(() -> comm.getAttr(MPI.KEYVAL_INVALID))).isEqualTo(MPI.ERR_KEYVAL);
    assertThat(classOf(comm.split(MPI.UNDEFINED, 0)::barrier)).isEqualTo(MPI.ERR_COMM);
  }

  @MpiTest(ranks = 2)
  void aDuplicateHasCopiesOfTheAttributes(dev.cohort.mpi.Comm world) throws MPIException {
    CartComm ring = Intracomm.of(world).createCart(new int[] {2}, new boolean[] {false}, true);
    int key = Comm.createKeyval();
    List<String> value = new ArrayList<>(List.of("then"));
    ring.setAttr(key, value);
    value.add("later");
    CartComm copy = ring.iDup();
    copy.getRequest().waitFor();
    assertThat(copy.getAttr(key)).isEqualTo(List.of("then"));
    assertThat(copy.shift(0, 2).getRankDest()).isEqualTo(MPI.PROC_NULL);
    copy.free();
    assertThat(copy.isNull()).isTrue();
  }

  @MpiTest(ranks = 1)
  void predefinedTypesCannotBeFreed(dev.cohort.mpi.Comm world) throws MPIException {
    for (Datatype type : List.of(MPI.INT, MPI.PACKED, MPI.DOUBLE_COMPLEX, MPI.LONG_INT)) {
      assertThat(classOf(type::free)).isEqualTo(MPI.ERR_TYPE);
      Datatype copy = type.dup();
      copy.setName(type.getName());
      copy.free();
      assertThat(copy.isNull()).isTrue();
    }
    assertThat(classOf(MPI.DATATYPE_NULL::free)).isEqualTo(MPI.ERR_TYPE);
  }

  @MpiTest(ranks = 1)
  void aProbedMessageOutlivesABufferThatIsRefused(dev.cohort.mpi.Comm world) throws MPIException {
    Intracomm comm = Intracomm.of(world);
    comm.send(new int[] {7}, 1, MPI.INT, 0, 0);
    var message = new Message();
    message.mProbe(0, 0, comm);
    int[] got = new int[1];
    assertThat(classOf(() -> message.mRecv(got, -1, MPI.INT))).isEqualTo(MPI.ERR_COUNT);
    IntBuffer readOnly = MPI.newIntBuffer(1).asReadOnlyBuffer();
    assertThat(classOf(() -> message.imRecv(readOnly, 1, MPI.INT))).isEqualTo(MPI.ERR_BUFFER);
    message.mRecv(got, 1, MPI.INT);
    assertThat(got).containsExactly(7);
    assertThat(message.isNull()).isTrue();
  }

  @MpiTest(ranks = 1)
  void otherPredefinedHandlesOutliveFree(dev.cohort.mpi.Comm world) throws MPIException {
    assertThat(classOf(MPI.SUM::free)).isEqualTo(MPI.ERR_OP);
    assertThat(MPI.SUM.isNull()).isFalse();
    MPI.GROUP_EMPTY.free();
    assertThat(MPI.GROUP_EMPTY.isNull()).isFalse();
    MPI.INFO_ENV.free();
    assertThat(MPI.INFO_ENV.isNull()).isFalse();
  }

  private static int classOf(ThrowingCallable call) {
    return catchThrowableOfType(MPIException.class, call).getErrorClass();
  }
}
