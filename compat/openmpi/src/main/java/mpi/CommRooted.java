package mpi;

import static mpi.MPI.DIALECT;
import static mpi.Memory.blocks;
import static mpi.Memory.source;
import static mpi.Memory.view;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.MpiException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator's barrier, and its calls that move data to or from a root. */
public abstract sealed class CommRooted extends CommMessages permits CommExchanges {
  CommRooted(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /** {@code MPI_Barrier}. */
  public final void barrier() throws MPIException {
    try {
      core().barrier();
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Ibarrier}. */
  public final Request iBarrier() throws MPIException {
    return guard.start(() -> async().barrier());
  }

  /** {@code MPI_Bcast}. */
  public final void bcast(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    try {
      core().broadcast(view(buf, root == MPI.PROC_NULL ? 0 : count, type), DIALECT.rankIn(root));
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Ibcast}. */
  public final Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iBcast((Object) buf, count, type, root);
  }

  /** The same, for arrays too. */
  public final Request iBcast(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .broadcast(
                    view(buf, root == MPI.PROC_NULL ? 0 : count, type), DIALECT.rankIn(root)));
  }

  /** {@code MPI_Gather}. */
  public final void gather(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    guard.run(
        () ->
            core()
                .gather(
                    hasBlock(root) ? source(sendbuf, sendcount, sendtype, recvbuf) : null,
                    isRoot(root) ? view(recvbuf, (long) recvcount * partners(), recvtype) : null,
                    DIALECT.rankIn(root)));
  }

  /** {@code MPI_Igather}. */
  public final Request iGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return iGather(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype, root);
  }

  /** The same, for arrays too. */
  public final Request iGather(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .gather(
                    hasBlock(root) ? source(sendbuf, sendcount, sendtype, recvbuf) : null,
                    isRoot(root) ? view(recvbuf, (long) recvcount * partners(), recvtype) : null,
                    DIALECT.rankIn(root)));
  }

  /** In place: {@code MPI_Gather}. */
  public final void gather(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    guard.run(() -> core().gather(inPlace(buf, count, type, root), root));
  }

  /** In place: {@code MPI_Igather}. */
  public final Request iGather(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iGather((Object) buf, count, type, root);
  }

  /** The same, for arrays too. */
  public final Request iGather(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return guard.start(() -> async().gather(inPlace(buf, count, type, root), root));
  }

  /** {@code MPI_Gatherv}. */
  public final void gatherv(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    guard.run(
        () ->
            core()
                .gatherv(
                    hasBlock(root) ? source(sendbuf, sendcount, sendtype, recvbuf) : null,
                    isRoot(root)
                        ? blocks(partners(), recvbuf, recvcounts, rdispls, recvtype, null)
                        : null,
                    DIALECT.rankIn(root)));
  }

  /** {@code MPI_Igatherv}. */
  public final Request iGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return iGatherv(
        (Object) sendbuf,
        sendcount,
        sendtype,
        (Object) recvbuf,
        recvcounts,
        rdispls,
        recvtype,
        root);
  }

  /** The same, for arrays too. */
  public final Request iGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .gatherv(
                    hasBlock(root) ? source(sendbuf, sendcount, sendtype, recvbuf) : null,
                    isRoot(root)
                        ? blocks(partners(), recvbuf, recvcounts, rdispls, recvtype, null)
                        : null,
                    DIALECT.rankIn(root)));
  }

  /** In place, at the root: {@code MPI_Gatherv}. */
  public final void gatherv(
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    guard.run(
        () ->
            core().gatherv(blocks(partners(), recvbuf, recvcounts, rdispls, recvtype, null), root));
  }

  /** In place, at the root: {@code MPI_Igatherv}. */
  public final Request iGatherv(
      @Nullable Buffer recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return iGatherv((Object) recvbuf, recvcounts, rdispls, recvtype, root);
  }

  /** The same, for arrays too. */
  public final Request iGatherv(
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .gatherv(blocks(partners(), recvbuf, recvcounts, rdispls, recvtype, null), root));
  }

  /** In place, away from the root: {@code MPI_Gatherv}. */
  public final void gatherv(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    guard.run(() -> core().gatherv(view(buf, count, type), null, DIALECT.rankIn(root)));
  }

  /** In place, away from the root: {@code MPI_Igatherv}. */
  public final Request iGatherv(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iGatherv((Object) buf, count, type, root);
  }

  /** The same, for arrays too. */
  public final Request iGatherv(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return guard.start(() -> async().gatherv(view(buf, count, type), null, DIALECT.rankIn(root)));
  }

  /** {@code MPI_Scatter}. */
  public final void scatter(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    guard.run(
        () ->
            core()
                .scatter(
                    isRoot(root)
                        ? source(sendbuf, (long) sendcount * partners(), sendtype, recvbuf)
                        : null,
                    hasBlock(root) ? view(recvbuf, recvcount, recvtype) : null,
                    DIALECT.rankIn(root)));
  }

  /** {@code MPI_Iscatter}. */
  public final Request iScatter(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return iScatter(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype, root);
  }

  /** The same, for arrays too. */
  public final Request iScatter(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .scatter(
                    isRoot(root)
                        ? source(sendbuf, (long) sendcount * partners(), sendtype, recvbuf)
                        : null,
                    hasBlock(root) ? view(recvbuf, recvcount, recvtype) : null,
                    DIALECT.rankIn(root)));
  }

  /** In place: {@code MPI_Scatter}. */
  public final void scatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    guard.run(() -> core().scatter(inPlace(buf, count, type, root), root));
  }

  /** In place: {@code MPI_Iscatter}. */
  public final Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iScatter((Object) buf, count, type, root);
  }

  /** The same, for arrays too. */
  public final Request iScatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return guard.start(() -> async().scatter(inPlace(buf, count, type, root), root));
  }

  /** {@code MPI_Scatterv}. */
  public final void scatterv(
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    guard.run(
        () ->
            core()
                .scatterv(
                    isRoot(root)
                        ? blocks(partners(), sendbuf, sendcounts, sdispls, sendtype, recvbuf)
                        : null,
                    hasBlock(root) ? view(recvbuf, recvcount, recvtype) : null,
                    DIALECT.rankIn(root)));
  }

  /** {@code MPI_Iscatterv}. */
  public final Request iScatterv(
      @Nullable Buffer sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return iScatterv(
        (Object) sendbuf,
        sendcounts,
        sdispls,
        sendtype,
        (Object) recvbuf,
        recvcount,
        recvtype,
        root);
  }

  /** The same, for arrays too. */
  public final Request iScatterv(
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .scatterv(
                    isRoot(root)
                        ? blocks(partners(), sendbuf, sendcounts, sdispls, sendtype, recvbuf)
                        : null,
                    hasBlock(root) ? view(recvbuf, recvcount, recvtype) : null,
                    DIALECT.rankIn(root)));
  }

  /** In place, at the root: {@code MPI_Scatterv}. */
  public final void scatterv(
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      int root)
      throws MPIException {
    guard.run(
        () ->
            core()
                .scatterv(blocks(partners(), sendbuf, sendcounts, sdispls, sendtype, null), root));
  }

  /** In place, at the root: {@code MPI_Iscatterv}. */
  public final Request iScatterv(
      @Nullable Buffer sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      int root)
      throws MPIException {
    return iScatterv((Object) sendbuf, sendcounts, sdispls, sendtype, root);
  }

  /** The same, for arrays too. */
  public final Request iScatterv(
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      int root)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .scatterv(blocks(partners(), sendbuf, sendcounts, sdispls, sendtype, null), root));
  }

  /** In place, away from the root: {@code MPI_Scatterv}. */
  public final void scatterv(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    guard.run(() -> core().scatterv(null, view(buf, count, type), DIALECT.rankIn(root)));
  }

  /** In place, away from the root: {@code MPI_Iscatterv}. */
  public final Request iScatterv(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return iScatterv((Object) buf, count, type, root);
  }

  /** The same, for arrays too. */
  public final Request iScatterv(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    return guard.start(() -> async().scatterv(null, view(buf, count, type), DIALECT.rankIn(root)));
  }

  private Buf<Object> inPlace(@Nullable Object buf, long count, Datatype type, int root) {
    return view(buf, isRoot(root) ? count * partners() : count, type);
  }
}
