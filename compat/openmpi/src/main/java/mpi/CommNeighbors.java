package mpi;

import static mpi.Memory.blocks;
import static mpi.Memory.source;
import static mpi.Memory.view;

import dev.cohort.mpi.DistGraphComm;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator's calls that move data along the edges of its topology. */
public abstract sealed class CommNeighbors extends CommExchanges permits CommReductions {
  CommNeighbors(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /** {@code MPI_Neighbor_allgather}. */
  public final void neighborAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    guard.run(
        () ->
            core()
                .neighborAllGather(
                    source(sendbuf, sendcount, sendtype, recvbuf),
                    view(recvbuf, (long) recvcount * degree(true), recvtype)));
  }

  /** {@code MPI_Ineighbor_allgather}. */
  public final Request iNeighborAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    return iNeighborAllGather(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  /** The same, for arrays too. */
  public final Request iNeighborAllGather(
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
                .neighborAllGather(
                    source(sendbuf, sendcount, sendtype, recvbuf),
                    view(recvbuf, (long) recvcount * degree(true), recvtype)));
  }

  /** {@code MPI_Neighbor_allgatherv}. */
  public final void neighborAllGatherv(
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
                .neighborAllGatherv(
                    source(sendbuf, sendcount, sendtype, recvbuf),
                    blocks(degree(true), recvbuf, recvcounts, rdispls, recvtype, null)));
  }

  /** {@code MPI_Ineighbor_allgatherv}. */
  public final Request iNeighborAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    return iNeighborAllGatherv(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcounts, rdispls, recvtype);
  }

  /** The same, for arrays too. */
  public final Request iNeighborAllGatherv(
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
                .neighborAllGatherv(
                    source(sendbuf, sendcount, sendtype, recvbuf),
                    blocks(degree(true), recvbuf, recvcounts, rdispls, recvtype, null)));
  }

  /** {@code MPI_Neighbor_alltoall}. */
  public final void neighborAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    guard.run(
        () ->
            core()
                .neighborAllToAll(
                    source(sendbuf, (long) sendcount * degree(false), sendtype, recvbuf),
                    view(recvbuf, (long) recvcount * degree(true), recvtype)));
  }

  /** {@code MPI_Ineighbor_alltoall}. */
  public final Request iNeighborAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    return iNeighborAllToAll(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  /** The same, for arrays too. */
  public final Request iNeighborAllToAll(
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
                .neighborAllToAll(
                    source(sendbuf, (long) sendcount * degree(false), sendtype, recvbuf),
                    view(recvbuf, (long) recvcount * degree(true), recvtype)));
  }

  /** {@code MPI_Neighbor_alltoallv}. */
  public final void neighborAllToAllv(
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
                .neighborAllToAllv(
                    blocks(degree(false), sendbuf, sendcounts, sdispls, sendtype, recvbuf),
                    blocks(degree(true), recvbuf, recvcounts, rdispls, recvtype, null)));
  }

  /** {@code MPI_Ineighbor_alltoallv}. */
  public final Request iNeighborAllToAllv(
      @Nullable Buffer sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    return iNeighborAllToAllv(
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
  public final Request iNeighborAllToAllv(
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
                .neighborAllToAllv(
                    blocks(degree(false), sendbuf, sendcounts, sdispls, sendtype, recvbuf),
                    blocks(degree(true), recvbuf, recvcounts, rdispls, recvtype, null)));
  }

  /** Returns the number of the caller's sources or destinations. */
  private int degree(boolean incoming) {
    return switch (core()) {
      case dev.cohort.mpi.CartComm grid -> 2 * grid.dims().length;
      case dev.cohort.mpi.GraphComm graph -> graph.neighborsOf(graph.rank()).length;
      case DistGraphComm graph -> (incoming ? graph.sources() : graph.destinations()).length;
      default -> 0;
    };
  }
}
