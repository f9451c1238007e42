package mpi;

import static mpi.Memory.blocks;
import static mpi.Memory.source;
import static mpi.Memory.typedBlocks;
import static mpi.Memory.view;

import dev.cohort.mpi.MpiException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator's calls that move data among all ranks. */
public abstract sealed class CommExchanges extends CommRooted permits CommNeighbors {
  CommExchanges(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /** {@code MPI_Allgather}. */
  public final void allGather(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    try {
      core()
          .allGather(
              source(sendbuf, sendcount, sendtype, recvbuf),
              view(recvbuf, (long) recvcount * partners(), recvtype));
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Iallgather}. */
  public final Request iAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    return iAllGather((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  /** The same, for arrays too. */
  public final Request iAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .allGather(
                    source(sendbuf, sendcount, sendtype, recvbuf),
                    view(recvbuf, (long) recvcount * partners(), recvtype)));
  }

  /** In place: {@code MPI_Allgather}. */
  public final void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
    guard.run(() -> core().allGather(view(buf, (long) count * partners(), type)));
  }

  /** In place: {@code MPI_Iallgather}. */
  public final Request iAllGather(@Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iAllGather((Object) buf, count, type);
  }

  /** The same, for arrays too. */
  public final Request iAllGather(@Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return guard.start(() -> async().allGather(view(buf, (long) count * partners(), type)));
  }

  /** {@code MPI_Allgatherv}. */
  public final void allGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    guard.run(
        () ->
            core()
                .allGatherv(
                    source(sendbuf, sendcount, sendtype, recvbuf),
                    blocks(partners(), recvbuf, recvcounts, rdispls, recvtype, null)));
  }

  /** {@code MPI_Iallgatherv}. */
  public final Request iAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    return iAllGatherv(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcounts, rdispls, recvtype);
  }

  /** The same, for arrays too. */
  public final Request iAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .allGatherv(
                    source(sendbuf, sendcount, sendtype, recvbuf),
                    blocks(partners(), recvbuf, recvcounts, rdispls, recvtype, null)));
  }

  /** In place: {@code MPI_Allgatherv}. */
  public final void allGatherv(
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    guard.run(
        () -> core().allGatherv(blocks(partners(), recvbuf, recvcounts, rdispls, recvtype, null)));
  }

  /** In place: {@code MPI_Iallgatherv}. */
  public final Request iAllGatherv(
      @Nullable Buffer recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    return iAllGatherv((Object) recvbuf, recvcounts, rdispls, recvtype);
  }

  /** The same, for arrays too. */
  public final Request iAllGatherv(
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    return guard.start(
        () -> async().allGatherv(blocks(partners(), recvbuf, recvcounts, rdispls, recvtype, null)));
  }

  /** {@code MPI_Alltoall}. */
  public final void allToAll(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    try {
      core()
          .allToAll(
              source(sendbuf, (long) sendcount * partners(), sendtype, recvbuf),
              view(recvbuf, (long) recvcount * partners(), recvtype));
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Ialltoall}. */
  public final Request iAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    return iAllToAll((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  /** The same, for arrays too. */
  public final Request iAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .allToAll(
                    source(sendbuf, (long) sendcount * partners(), sendtype, recvbuf),
                    view(recvbuf, (long) recvcount * partners(), recvtype)));
  }

  /** {@code MPI_Alltoallv}. */
  public final void allToAllv(
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    guard.run(
        () ->
            core()
                .allToAllv(
                    blocks(partners(), sendbuf, sendcounts, sdispls, sendtype, recvbuf),
                    blocks(partners(), recvbuf, recvcounts, rdispls, recvtype, null)));
  }

  /** {@code MPI_Ialltoallv}. */
  public final Request iAllToAllv(
      @Nullable Buffer sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    return iAllToAllv(
        (Object) sendbuf,
        sendcounts,
        sdispls,
        sendtype,
        (Object) recvbuf,
        recvcounts,
        rdispls,
        recvtype);
  }

  /** The same, for arrays too. */
  public final Request iAllToAllv(
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .allToAllv(
                    blocks(partners(), sendbuf, sendcounts, sdispls, sendtype, recvbuf),
                    blocks(partners(), recvbuf, recvcounts, rdispls, recvtype, null)));
  }

  /** The displacements are in bytes: {@code MPI_Alltoallw}. */
  public final void allToAllw(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] sdispls,
      @Nullable Datatype[] sendtypes,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      @Nullable Datatype[] recvtypes)
      throws MPIException {
    allToAllw(
        (Object) sendbuf,
        sendcounts,
        sdispls,
        sendtypes,
        (Object) recvbuf,
        recvcounts,
        rdispls,
        recvtypes);
  }

  /** The same, for arrays too. */
  public final void allToAllw(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      @Nullable Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      @Nullable Datatype[] recvtypes)
      throws MPIException {
    guard.run(
        () ->
            core()
                .allToAllw(
                    typedBlocks(partners(), sendbuf, sendcounts, sdispls, sendtypes, recvbuf),
                    typedBlocks(partners(), recvbuf, recvcounts, rdispls, recvtypes, null)));
  }

  /** The displacements are in bytes: {@code MPI_Ialltoallw}. */
  public final Request iAllToAllw(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] sdispls,
      @Nullable Datatype[] sendtypes,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      @Nullable Datatype[] recvtypes)
      throws MPIException {
    return iAllToAllw(
        (Object) sendbuf,
        sendcounts,
        sdispls,
        sendtypes,
        (Object) recvbuf,
        recvcounts,
        rdispls,
        recvtypes);
  }

  /** The same, for arrays too. */
  public final Request iAllToAllw(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      @Nullable Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      @Nullable Datatype[] recvtypes)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .allToAllw(
                    typedBlocks(partners(), sendbuf, sendcounts, sdispls, sendtypes, recvbuf),
                    typedBlocks(partners(), recvbuf, recvcounts, rdispls, recvtypes, null)));
  }
}
