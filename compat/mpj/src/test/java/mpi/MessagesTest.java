package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cohort.junit.MpiTest;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.MpiException;
import java.io.ObjectInputFilter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import mpjbuf.Buffer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class MessagesTest {
  @MpiTest(ranks = 2)
  void offsetsWildcardsAndStatusFields(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    int other = 1 - comm.Rank();
    int[] data = {0, 1 + comm.Rank(), 7, 0, 0, 0};
    Status status =
        comm.Sendrecv(
            data, 1, 2, MPI.INT, other, 5, data, 2, 4, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
    assertThat(data).containsExactly(0, 1 + comm.Rank(), 1 + other, 7, 0, 0);
    assertThat(new int[] {status.source, status.tag, status.count, status.Get_count(MPI.INT2)})
        .containsExactly(other, 5, 2, 1);
    assertThat(status.Get_count(Datatype.Contiguous(3, MPI.INT))).isEqualTo(MPI.UNDEFINED);
    assertThat(comm.Recv(null, 0, 0, MPI.INT, MPI.PROC_NULL, 0).source).isEqualTo(MPI.PROC_NULL);
  }

  @MpiTest(ranks = 1)
  void bothApisShareACommunicator(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    assertThat(comm.cohort()).isSameAs(world);
    comm.Send(new double[] {0, 2.5}, 1, 1, MPI.DOUBLE, 0, 0);
    double[] got = new double[1];
    world.receive(Buf.of(got), 0, 0);
    assertThat(got).containsExactly(2.5);

    comm.Send(new String[] {"a", "b"}, 1, 1, MPI.OBJECT, 0, 0);
    assertThat(world.<String[]>receiveObject(String[].class, 0, 0)).containsExactly("b");
  }

  @MpiTest(ranks = 1)
  void objectsOfAnyClassArriveButNewCodeKeepsItsLimits(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    Object[] sent = {new AtomicLong(1), null, new AtomicLong(3)};
    Datatype ends = Datatype.Vector(2, 1, 2, MPI.OBJECT);
    comm.Bsend(sent, 0, 1, ends, 0, 0);
    assertThat(comm.Probe(0, 0).Get_count(MPI.OBJECT)).isEqualTo(2);
    Object[] got = new Object[4];
    assertThat(comm.Recv(got, 1, 3, MPI.OBJECT, 0, 0).Get_count(ends)).isEqualTo(1);
    assertThat(got).extracting(String::valueOf).containsExactly("null", "1", "3", "null");

    comm.Send(sent, 0, 1, MPI.OBJECT, 0, 0);
    assertThatThrownBy(() -> world.receiveObject(Object[].class, 0, 0))
        .isInstanceOf(MpiException.class)
        .hasMessageContaining("AtomicLong");
  }

  @MpiTest(ranks = 1)
  void requestsCompleteInAnyOrderAndCanBeCancelled(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    String[] word = new String[1];
    Prequest again = comm.Recv_init(word, 0, 1, MPI.OBJECT, 0, 2);
    Request[] requests = {null, comm.Irecv(new int[1], 0, 1, MPI.INT, 0, 1), again};
    for (String each : new String[] {"first", "second"}) {
      again.Start();
      assertThat(Request.Testany(requests)).isNull();
      comm.Send(new String[] {each}, 0, 1, MPI.OBJECT, 0, 2);
      assertThat(Request.Waitany(requests).index).isEqualTo(2);
      assertThat(word).containsExactly(each);
    }
    requests[1].Cancel();
    assertThat(Request.Waitsome(requests)[0].Test_cancelled()).isTrue();
    assertThat(Request.Waitany(requests).index).isEqualTo(MPI.UNDEFINED);
  }

  @MpiTest(ranks = 1)
  void packedDataGrowsItsBuffers(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    var out = new Buffer(comm.Pack_size(1, MPI.LONG));
    int end = comm.Pack(new String[] {"text"}, 0, 1, MPI.OBJECT, out, 0);
    end = comm.Pack(new long[] {8, 9}, 1, 1, MPI.LONG, out, end);
    comm.Send(out, 0, end, MPI.PACKED, 0, 0);

    var in = new Buffer(8);
    comm.Recv(in, 0, 8, MPI.PACKED, 0, 0);
    String[] text = new String[1];
    long[] number = new long[1];
    int next = comm.Unpack(in, 0, text, 0, 1, MPI.OBJECT);
    assertThat(comm.Unpack(in, next, number, 0, 1, MPI.LONG)).isEqualTo(end);
    assertThat(text[0] + number[0]).isEqualTo("text9");
  }

  @MpiTest(ranks = 1)
  void unpackingObeysTheObjectFilter(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    var packed = new Buffer(8);
    comm.Pack(new Object[] {new AtomicLong(1)}, 0, 1, MPI.OBJECT, packed, 0);
    Object[] got = new Object[1];
    comm.Unpack(packed, 0, got, 0, 1, MPI.OBJECT);
    assertThat(got[0]).isInstanceOf(AtomicLong.class);

    world.objectFilter(ObjectInputFilter.Config.createFilter("!java.util.concurrent.**"));
    assertThatThrownBy(() -> comm.Unpack(packed, 0, got, 0, 1, MPI.OBJECT))
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("REJECTED");
  }

  @MpiTest(ranks = 1)
  void typesCountElementsAndKeepTheirMarks(dev.cohort.mpi.Comm world) {
    Datatype marked =
        Datatype.Struct(new int[] {1, 1}, new int[] {1, 3}, new Datatype[] {MPI.DOUBLE, MPI.UB});
    Datatype mixed =
        Datatype.Struct(new int[] {2, 1}, new int[] {0, 7}, new Datatype[] {marked, MPI.DOUBLE});
    assertThat(new int[] {mixed.Lb(), mixed.Ub(), mixed.Size()}).containsExactly(1, 5, 3);

    double[] got = new double[3];
    Intracomm.of(world)
        .Sendrecv(
            new double[] {0, 1, 2, 3, 4, 5, 6, 7}, 0, 1, mixed, 0, 0, got, 0, 3, MPI.DOUBLE, 0, 0);
    assertThat(got).containsExactly(1, 3, 7);
  }

  @MpiTest(ranks = 1)
  void objectsMayBeReceivedInAnyOrder(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    int[] ones = {1, 1, 1};
    String[] got = new String[3];
    comm.Send(new String[] {"a", "b", "c"}, 0, 3, MPI.OBJECT, 0, 0);
    Datatype twice = Datatype.Indexed(ones, new int[] {2, 0, 2}, MPI.OBJECT);
    assertThatThrownBy(() -> comm.Recv(got, 0, 1, twice, 0, 0)).hasMessageContaining("twice");
    comm.Recv(got, 0, 1, Datatype.Indexed(ones, new int[] {2, 0, 1}, MPI.OBJECT), 0, 0);
    assertThat(got).containsExactly("b", "c", "a");
  }

  @MpiTest(ranks = 1)
  void aBadBufferForObjectsIsRefusedAndLeavesTheMessage(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    Datatype twice = Datatype.Vector(2, 1, 0, MPI.OBJECT);
    String[] got = new String[2];
    var packed = new Buffer(8);
    comm.Pack(new String[] {"a"}, 0, 1, twice, packed, 0);
    comm.Send(new String[] {"a"}, 0, 1, twice, 0, 0);
    assertThatThrownBy(() -> comm.Unpack(packed, 0, got, 0, 1, twice))
        .hasMessageContaining("elements twice");
    assertThatThrownBy(() -> comm.Recv(got, 0, 1, twice, 0, 0))
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("elements twice");
    assertThatThrownBy(() -> comm.Irecv(got, 1, 2, MPI.OBJECT, 0, 0))
        .hasMessageContaining("do not fit");
    comm.Recv(got, 0, 2, MPI.OBJECT, 0, 0);
    assertThat(got).containsExactly("a", "a");

    Request unwanted = comm.Irecv(got, 0, 2, MPI.OBJECT, 0, 0);
    unwanted.Cancel();
    assertThat(unwanted.Wait().Test_cancelled()).isTrue();
  }

  @MpiTest(ranks = 1)
  void aBadSendrecvSendsNothingAndTakesNothing(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    for (Part good : oneOfEachKind(comm)) {
      Object buf = good.buf();
      Datatype type = good.type();
      comm.Send(buf, 0, 1, type, 0, 2);
      List<ThrowingCallable> calls =
          List.of(
              () -> comm.Sendrecv(buf, 0, 1, type, 0, 1, buf, 0, 1, type, 1, 2),
              () -> comm.Sendrecv(buf, 0, 1, type, 0, 1, buf, 0, 1, type, -9, 2),
              () -> comm.Sendrecv(buf, 0, 1, type, 0, 1, buf, 0, 1, type, 0, -9),
              () -> comm.Sendrecv(buf, 0, 1, type, 0, 1, new long[0], 0, 1, type, 0, 2),
              () -> comm.Sendrecv(buf, 0, 1, type, 0, 1, null, 0, 1, type, 0, 2),
              () -> comm.Sendrecv(buf, 0, 1, type, 1, 1, buf, 0, 1, type, 0, 2),
              () -> comm.Sendrecv(buf, 0, 1, type, 0, -9, buf, 0, 1, type, 0, 2),
              () -> comm.Sendrecv_replace(buf, 0, 1, type, 0, 1, 1, 2));
      for (ThrowingCallable call : calls) {
        assertThatThrownBy(call).isInstanceOf(MPIException.class);
      }
      // A rank's messages come in order, so any that went astray is ahead of this one.
      comm.Send(buf, 0, 1, type, 0, 3);
      assertThat(comm.Recv(buf, 0, 1, type, 0, MPI.ANY_TAG).tag).isEqualTo(2);
      assertThat(comm.Recv(buf, 0, 1, type, 0, MPI.ANY_TAG).tag).isEqualTo(3);
    }
  }

  @MpiTest(ranks = 2)
  void sendrecvSendsOneKindAndReceivesAnother(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    int rank = comm.Rank();
    for (int kinds = 0; kinds < 9; kinds++) {
      int[] kindOf = {kinds / 3, kinds % 3};
      Part out = oneOfEachKind(comm).get(kindOf[rank]);
      Part in = oneOfEachKind(comm).get(kindOf[1 - rank]);
      for (int peer : new int[] {1 - rank, MPI.PROC_NULL}) {
        int source = peer == MPI.PROC_NULL ? peer : MPI.ANY_SOURCE;
        Status status =
            comm.Sendrecv(
                out.buf(),
                0,
                1,
                out.type(),
                peer,
                4,
                in.buf(),
                0,
                1,
                in.type(),
                source,
                MPI.ANY_TAG);
        assertThat(status.source).isEqualTo(peer);
        assertThat(status.Get_count(in.type())).isEqualTo(peer == MPI.PROC_NULL ? 0 : 1);
      }
    }
  }

  private static List<Part> oneOfEachKind(Comm comm) {
    var packed = new Buffer(1);
    comm.Pack(new byte[1], 0, 1, MPI.BYTE, packed, 0);
    return List.of(
        new Part(new int[1], 0, 1, MPI.INT),
        new Part(new String[] {"a"}, 0, 1, MPI.OBJECT),
        new Part(packed, 0, 1, MPI.PACKED));
  }

  @MpiTest(ranks = 1)
  void mistakesAreThisApisExceptions(dev.cohort.mpi.Comm world) {
    Intracomm comm = Intracomm.of(world);
    assertThatThrownBy(() -> comm.Send(new int[1], 1, 1, MPI.INT, 0, 0))
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("outside");
    comm.Send(new String[] {"a", "b"}, 0, 2, MPI.OBJECT, 0, 0);
    assertThatThrownBy(() -> comm.Recv(new String[2], 0, 1, MPI.OBJECT, 0, 0))
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("do not fit");
    assertThatThrownBy(() -> MPI.Init(new String[] {"three", "user", "words"}))
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("--api mpj");
  }
}
