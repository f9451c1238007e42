package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.compat.Roles;
import dev.cohort.compat.Views;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Message;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.ValueRequest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator, and its point-to-point calls: {@code MPI_Comm}. A buffer is an array with an
 * offset in it, or for {@code MPI.PACKED} an {@link mpjbuf.Buffer}.
 */
public class Comm {
  /** The caller's group. */
  public Group group;

  final dev.cohort.mpi.Comm core;
  final Map<Integer, Object> attributes = new ConcurrentHashMap<>();

  Comm(dev.cohort.mpi.Comm core) {
    this.core = core;
    group = new Group(core.group());
    ObjectArrays.prepare(core);
  }

  /** Returns this same communicator in Cohort's own API. */
  public dev.cohort.mpi.Comm cohort() {
    return core;
  }

  /** {@code MPI_Comm_size}. */
  public int Size() throws MPIException {
    return core.size();
  }

  /** {@code MPI_Comm_rank}. */
  public int Rank() throws MPIException {
    return core.rank();
  }

  /** {@code MPI_Comm_group}. */
  public Group Group() throws MPIException {
    return group;
  }

  /** {@code MPI_Comm_compare}. */
  public static int Compare(Comm comm1, Comm comm2) throws MPIException {
    return MPI.numberOf(comm1.core.compare(comm2.core));
  }

  /** {@code MPI_Comm_free}. */
  public void Free() throws MPIException {
    Errhandler.run(core::close);
  }

  /** {@code MPI_Comm_test_inter}. */
  public boolean Test_inter() throws MPIException {
    return core.isInter();
  }

  /** {@code MPI_Comm_dup}. */
  @Override
  public Object clone() throws MPIException {
    dev.cohort.mpi.Comm copy = Errhandler.get(core::duplicate);
    return copy.isInter() ? Intercomm.of(copy) : Intracomm.of(copy);
  }

  /**
   * Joins two groups, whose leaders are both in this communicator: {@code MPI_Intercomm_create}.
   */
  public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return Intercomm.of(
        Errhandler.get(() -> localComm.core.createIntercomm(localLeader, core, remoteLeader, tag)));
  }

  /** Returns one of the world's predefined attributes: {@code MPI_Attr_get}. */
  public Object Attr_get(int keyval) throws MPIException {
    Object value = attributes.get(keyval);
    if (value == null) {
      throw new MPIException("the communicator has no attribute " + keyval);
    }
    return value;
  }

  /** {@code MPI_Attr_delete}. */
  public void Attr_delete(int keyval) throws MPIException {
    attributes.remove(keyval);
  }

  /** {@code MPI_Topo_test}. */
  public int Topo_test() throws MPIException {
    return DIALECT.undefined();
  }

  /** Ends the whole job: {@code MPI_Abort}. */
  public void Abort(int errorcode) throws MPIException {
    throw core.abort(errorcode, "Abort(" + errorcode + ") was called");
  }

  /** {@code MPI_Send}. */
  public void Send(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    try {
      core.send(datatype.message(buf, offset, count), DIALECT.rankIn(dest), tag);
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Ssend}. */
  public void Ssend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    Errhandler.run(
        () ->
            core.sendSynchronous(datatype.message(buf, offset, count), DIALECT.rankIn(dest), tag));
  }

  /** {@code MPI_Bsend}. */
  public void Bsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    Errhandler.run(
        () ->
            MPI.BUFFERED
                .on(core)
                .sendBuffered(datatype.message(buf, offset, count), DIALECT.rankIn(dest), tag));
  }

  /** {@code MPI_Rsend}. */
  public void Rsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    Errhandler.run(
        () -> core.sendReady(datatype.message(buf, offset, count), DIALECT.rankIn(dest), tag));
  }

  /** {@code MPI_Isend}. */
  public Request Isend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    try {
      return new Request(
          core.async().send(datatype.message(buf, offset, count), DIALECT.rankIn(dest), tag), 1);
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Issend}. */
  public Request Issend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Request(
        Errhandler.get(
            () ->
                core.async()
                    .sendSynchronous(
                        datatype.message(buf, offset, count), DIALECT.rankIn(dest), tag)),
        1);
  }

  /** {@code MPI_Ibsend}. */
  public Request Ibsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Request(
        Errhandler.get(
            () ->
                MPI.BUFFERED
                    .on(core)
                    .async()
                    .sendBuffered(datatype.message(buf, offset, count), DIALECT.rankIn(dest), tag)),
        1);
  }

  /** {@code MPI_Irsend}. */
  public Request Irsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Request(
        Errhandler.get(
            () ->
                core.async()
                    .sendReady(datatype.message(buf, offset, count), DIALECT.rankIn(dest), tag)),
        1);
  }

  /** {@code MPI_Send_init}. */
  public Prequest Send_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(() -> Isend(buf, offset, count, datatype, dest, tag));
  }

  /** {@code MPI_Ssend_init}. */
  public Prequest Ssend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(() -> Issend(buf, offset, count, datatype, dest, tag));
  }

  /** {@code MPI_Bsend_init}. */
  public Prequest Bsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(() -> Ibsend(buf, offset, count, datatype, dest, tag));
  }

  /** {@code MPI_Rsend_init}. */
  public Prequest Rsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return new Prequest(() -> Irsend(buf, offset, count, datatype, dest, tag));
  }

  /** {@code MPI_Recv}. */
  public Status Recv(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    if (buf instanceof mpjbuf.Buffer packed) {
      return receivePacked(packed, source, tag);
    }
    if (datatype.isObjects()) {
      return Irecv(buf, offset, count, datatype, source, tag).Wait();
    }
    try {
      Buf<?> into = datatype.view(buf, offset, count);
      return Status.of(
          core.receive(into, DIALECT.rankIn(source), DIALECT.tagIn(tag)), datatype.unit);
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** Packed objects may take any room, so the buffer grows to fit the message. */
  private Status receivePacked(mpjbuf.Buffer packed, int source, int tag) {
    return Errhandler.get(
        () -> {
          Message message = core.matchedProbe(DIALECT.rankIn(source), DIALECT.tagIn(tag));
          return filled(packed, message.receive(Packing.room(packed, message.status().bytes())));
        });
  }

  private static Status filled(mpjbuf.Buffer packed, dev.cohort.mpi.Status found) {
    packed.setSize((int) found.bytes());
    return Status.of(found, 1);
  }

  /** {@code MPI_Irecv}. */
  public Request Irecv(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    int from = DIALECT.rankIn(source);
    int wanted = DIALECT.tagIn(tag);
    try {
      if (datatype.isObjects()) {
        return postObjects(
            ObjectArrays.target(buf, offset, count, datatype), datatype, from, wanted);
      }
      if (buf instanceof mpjbuf.Buffer packed) {
        return new Request(
            core.async().receive(Packing.room(packed, count), from, wanted),
            found -> filled(packed, found));
      }
      return new Request(
          core.async().receive(datatype.view(buf, offset, count), from, wanted), datatype.unit);
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  private Request postObjects(ObjectArrays.Target target, Datatype type, int source, int tag) {
    ValueRequest<Object[]> request = core.receiveObjectAsync(Object[].class, source, tag);
    return new Request(
        request,
        found ->
            Status.ofObjects(found, target.store(ObjectArrays.admitting(request::value)), type));
  }

  /** {@code MPI_Recv_init}. */
  public Prequest Recv_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    return new Prequest(() -> Irecv(buf, offset, count, datatype, source, tag));
  }

  /** {@code MPI_Sendrecv}. */
  public Status Sendrecv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    try {
      Buf<?> data = sendtype.message(sendbuf, sendoffset, sendcount);
      boolean aliased = sendbuf == recvbuf && !sendtype.isObjects();
      Buf<?> out = aliased ? Views.packed(data) : data;
      int to = DIALECT.rankIn(dest);
      int from = DIALECT.rankIn(source);
      int wanted = DIALECT.tagIn(recvtag);
      Supplier<Status> receive;
      if (recvbuf instanceof mpjbuf.Buffer packed) {
        receive = () -> receivePacked(packed, source, recvtag);
      } else if (recvtype.isObjects()) {
        var target = ObjectArrays.target(recvbuf, recvoffset, recvcount, recvtype);
        receive = () -> postObjects(target, recvtype, from, wanted).Wait();
      } else {
        Buf<?> into = recvtype.view(recvbuf, recvoffset, recvcount);
        return Status.of(core.sendReceive(out, to, sendtag, into, from, wanted), recvtype.unit);
      }
      // Data of unknown length takes two calls, and neither can be undone if the other is refused.
      requireReceivable(from, wanted);
      var sending = core.async().send(out, to, sendtag);
      try {
        return receive.get();
      } finally {
        sending.await();
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  private void requireReceivable(int source, int tag) {
    int ranks = Roles.partners(core);
    if ((source < 0 || source >= ranks) && source != Mpi.ANY_SOURCE && source != Mpi.PROC_NULL) {
      throw new MpiException(
          ErrorClass.RANK,
          "Sendrecv: source " + source + " is not a rank from 0 to " + (ranks - 1));
    }
    if (tag < 0 && tag != Mpi.ANY_TAG) {
      throw new MpiException(ErrorClass.TAG, "Sendrecv: tag " + tag + " is not 0 or more");
    }
  }

  /** {@code MPI_Sendrecv_replace}. */
  public Status Sendrecv_replace(
      @Nullable Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return Sendrecv(
        buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
  }

  /** {@code MPI_Probe}. */
  public Status Probe(int source, int tag) throws MPIException {
    return Status.probed(
        Errhandler.get(() -> core.probe(DIALECT.rankIn(source), DIALECT.tagIn(tag))));
  }

  /** Returns null if there is no message: {@code MPI_Iprobe}. */
  public @Nullable Status Iprobe(int source, int tag) throws MPIException {
    return Errhandler.get(() -> core.tryProbe(DIALECT.rankIn(source), DIALECT.tagIn(tag)))
        .map(Status::probed)
        .orElse(null);
  }

  /**
   * Returns the bytes of packed data; objects count as none, since a buffer grows: {@code
   * MPI_Pack_size}.
   */
  public int Pack_size(int incount, Datatype datatype) throws MPIException {
    return Math.multiplyExact(incount, datatype.getByteSize());
  }

  /** Returns the position after the data: {@code MPI_Pack}. */
  public int Pack(
      Object inbuf, int offset, int incount, Datatype datatype, mpjbuf.Buffer outbuf, int position)
      throws MPIException {
    return Errhandler.get(() -> Packing.pack(inbuf, offset, incount, datatype, outbuf, position));
  }

  /** Returns the position after the data: {@code MPI_Unpack}. */
  public int Unpack(
      mpjbuf.Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype)
      throws MPIException {
    return Errhandler.get(
        () -> Packing.unpack(inbuf, position, new Part(outbuf, offset, outcount, datatype), core));
  }
}
