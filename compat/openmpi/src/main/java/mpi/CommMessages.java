package mpi;

import static mpi.MPI.DIALECT;
import static mpi.Memory.source;
import static mpi.Memory.view;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.MpiException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator's point-to-point calls. */
public abstract sealed class CommMessages extends CommHandle permits CommRooted {
  CommMessages(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /** {@code MPI_Send}. */
  public final void send(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    try {
      core().send(view(buf, count, type), DIALECT.rankIn(dest), tag);
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Isend}. */
  public final Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return iSend((Object) buf, count, type, dest, tag);
  }

  /** The same, for arrays too. */
  public final Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    try {
      return new Request(async().send(view(buf, count, type), DIALECT.rankIn(dest), tag), guard);
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Send_init}. */
  public final Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sendInit((Object) buf, count, type, dest, tag);
  }

  /** The same, for arrays too. */
  public final Prequest sendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        guard.get(
            () -> core().persistent().send(view(buf, count, type), DIALECT.rankIn(dest), tag)),
        guard);
  }

  /** {@code MPI_Ssend}. */
  public final void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    guard.run(() -> core().sendSynchronous(view(buf, count, type), DIALECT.rankIn(dest), tag));
  }

  /** {@code MPI_Issend}. */
  public final Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return isSend((Object) buf, count, type, dest, tag);
  }

  /** The same, for arrays too. */
  public final Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return guard.start(
        () -> async().sendSynchronous(view(buf, count, type), DIALECT.rankIn(dest), tag));
  }

  /** {@code MPI_Ssend_init}. */
  public final Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return sSendInit((Object) buf, count, type, dest, tag);
  }

  /** The same, for arrays too. */
  public final Prequest sSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        guard.get(
            () ->
                core()
                    .persistent()
                    .sendSynchronous(view(buf, count, type), DIALECT.rankIn(dest), tag)),
        guard);
  }

  /** {@code MPI_Bsend}. */
  public final void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    guard.run(
        () ->
            MPI.BUFFERED
                .on(core())
                .sendBuffered(view(buf, count, type), DIALECT.rankIn(dest), tag));
  }

  /** {@code MPI_Ibsend}. */
  public final Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return ibSend((Object) buf, count, type, dest, tag);
  }

  /** The same, for arrays too. */
  public final Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return guard.start(
        () ->
            MPI.BUFFERED
                .on(core())
                .async()
                .sendBuffered(view(buf, count, type), DIALECT.rankIn(dest), tag));
  }

  /** {@code MPI_Bsend_init}. */
  public final Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return bSendInit((Object) buf, count, type, dest, tag);
  }

  /** The same, for arrays too. */
  public final Prequest bSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        guard.get(
            () ->
                MPI.BUFFERED
                    .on(core())
                    .persistent()
                    .sendBuffered(view(buf, count, type), DIALECT.rankIn(dest), tag)),
        guard);
  }

  /** {@code MPI_Rsend}. */
  public final void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    guard.run(() -> core().sendReady(view(buf, count, type), DIALECT.rankIn(dest), tag));
  }

  /** {@code MPI_Irsend}. */
  public final Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return irSend((Object) buf, count, type, dest, tag);
  }

  /** The same, for arrays too. */
  public final Request irSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return guard.start(() -> async().sendReady(view(buf, count, type), DIALECT.rankIn(dest), tag));
  }

  /** {@code MPI_Rsend_init}. */
  public final Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return rSendInit((Object) buf, count, type, dest, tag);
  }

  /** The same, for arrays too. */
  public final Prequest rSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return new Prequest(
        guard.get(
            () -> core().persistent().sendReady(view(buf, count, type), DIALECT.rankIn(dest), tag)),
        guard);
  }

  /** {@code MPI_Recv}. */
  public final Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    try {
      return new Status(
          core().receive(view(buf, count, type), DIALECT.rankIn(source), DIALECT.tagIn(tag)));
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Irecv}. */
  public final Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return iRecv((Object) buf, count, type, source, tag);
  }

  /** The same, for arrays too. */
  public final Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    try {
      return new Request(
          async().receive(view(buf, count, type), DIALECT.rankIn(source), DIALECT.tagIn(tag)),
          guard);
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Recv_init}. */
  public final Prequest recvInit(
      @Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
    return recvInit((Object) buf, count, type, source, tag);
  }

  /** The same, for arrays too. */
  public final Prequest recvInit(
      @Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
    return new Prequest(
        guard.get(
            () ->
                core()
                    .persistent()
                    .receive(view(buf, count, type), DIALECT.rankIn(source), DIALECT.tagIn(tag))),
        guard);
  }

  /** {@code MPI_Sendrecv}. */
  public final Status sendRecv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    try {
      return new Status(
          core()
              .sendReceive(
                  source(sendbuf, sendcount, sendtype, recvbuf),
                  DIALECT.rankIn(dest),
                  sendtag,
                  view(recvbuf, recvcount, recvtype),
                  DIALECT.rankIn(source),
                  DIALECT.tagIn(recvtag)));
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Sendrecv_replace}. */
  public final Status sendRecvReplace(
      @Nullable Object buf,
      int count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    try {
      return new Status(
          core()
              .sendReceive(
                  view(buf, count, type),
                  DIALECT.rankIn(dest),
                  sendtag,
                  DIALECT.rankIn(source),
                  DIALECT.tagIn(recvtag)));
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Probe}. */
  public final Status probe(int source, int tag) throws MPIException {
    return new Status(guard.get(() -> core().probe(DIALECT.rankIn(source), DIALECT.tagIn(tag))));
  }

  /** Returns null if there is no message: {@code MPI_Iprobe}. */
  public final @Nullable Status iProbe(int source, int tag) throws MPIException {
    return guard
        .get(() -> core().tryProbe(DIALECT.rankIn(source), DIALECT.tagIn(tag)))
        .map(Status::new)
        .orElse(null);
  }

  /** Returns the position after the data: {@code MPI_Pack}. */
  public final int pack(Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    return guard.get(() -> (int) view(inbuf, incount, type).pack(Buf.of(outbuf), position));
  }

  /** Returns the position after the data: {@code MPI_Unpack}. */
  public final int unpack(byte[] inbuf, int position, Object outbuf, int outcount, Datatype type)
      throws MPIException {
    return guard.get(() -> (int) view(outbuf, outcount, type).unpack(Buf.of(inbuf), position));
  }

  /** {@code MPI_Pack_size}. */
  public final int packSize(int incount, Datatype type) throws MPIException {
    return DIALECT.countOut(incount * guard.get(type::core).size());
  }
}
