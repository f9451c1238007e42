package mpi;

import static mpi.MPI.DIALECT;
import static mpi.Memory.operand;
import static mpi.Memory.view;

import dev.cohort.compat.Lists;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.MpiException;
import java.nio.Buffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A communicator's calls that combine data. */
public abstract sealed class CommReductions extends CommNeighbors permits Comm {
  CommReductions(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /** {@code MPI_Reduce}. */
  public final void reduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    try {
      core()
          .reduce(
              hasBlock(root) ? operand(sendbuf, count, type, recvbuf) : null,
              isRoot(root) ? view(recvbuf, count, type) : null,
              op.on(type),
              DIALECT.rankIn(root));
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Ireduce}. */
  public final Request iReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce((Object) sendbuf, (Object) recvbuf, count, type, op, root);
  }

  /** The same, for arrays too. */
  public final Request iReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .reduce(
                    hasBlock(root) ? operand(sendbuf, count, type, recvbuf) : null,
                    isRoot(root) ? view(recvbuf, count, type) : null,
                    op.on(type),
                    DIALECT.rankIn(root)));
  }

  /** In place: {@code MPI_Reduce}. */
  public final void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    guard.run(() -> core().reduce(view(buf, count, type), op.on(type), root));
  }

  /** In place: {@code MPI_Ireduce}. */
  public final Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return iReduce((Object) buf, count, type, op, root);
  }

  /** The same, for arrays too. */
  public final Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return guard.start(() -> async().reduce(view(buf, count, type), op.on(type), root));
  }

  /** {@code MPI_Allreduce}. */
  public final void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      core()
          .allReduce(
              operand(sendbuf, count, type, recvbuf), view(recvbuf, count, type), op.on(type));
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Iallreduce}. */
  public final Request iAllReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  /** The same, for arrays too. */
  public final Request iAllReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .allReduce(
                    operand(sendbuf, count, type, recvbuf),
                    view(recvbuf, count, type),
                    op.on(type)));
  }

  /** In place: {@code MPI_Allreduce}. */
  public final void allReduce(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      core().allReduce(view(buf, count, type), op.on(type));
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** In place: {@code MPI_Iallreduce}. */
  public final Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iAllReduce((Object) buf, count, type, op);
  }

  /** The same, for arrays too. */
  public final Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return guard.start(() -> async().allReduce(view(buf, count, type), op.on(type)));
  }

  /** {@code MPI_Reduce_scatter}. */
  public final void reduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    guard.run(
        () ->
            core()
                .reduceScatter(
                    shares(sendbuf, counts, type, recvbuf),
                    view(recvbuf, counts[core().rank()], type),
                    op.on(type)));
  }

  /** {@code MPI_Ireduce_scatter}. */
  public final Request iReduceScatter(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) sendbuf, (Object) recvbuf, counts, type, op);
  }

  /** The same, for arrays too. */
  public final Request iReduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .reduceScatter(
                    shares(sendbuf, counts, type, recvbuf),
                    view(recvbuf, counts[core().rank()], type),
                    op.on(type)));
  }

  /** In place: {@code MPI_Reduce_scatter}. */
  public final void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    guard.run(() -> core().reduceScatter(shares(buf, counts, type, null), op.on(type)));
  }

  /** In place: {@code MPI_Ireduce_scatter}. */
  public final Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return iReduceScatter((Object) buf, counts, type, op);
  }

  /** The same, for arrays too. */
  public final Request iReduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return guard.start(() -> async().reduceScatter(shares(buf, counts, type, null), op.on(type)));
  }

  /** {@code MPI_Reduce_scatter_block}. */
  public final void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    guard.run(
        () ->
            core()
                .reduceScatterBlock(
                    operand(sendbuf, (long) count * core().size(), type, recvbuf),
                    view(recvbuf, count, type),
                    op.on(type)));
  }

  /** {@code MPI_Ireduce_scatter_block}. */
  public final Request iReduceScatterBlock(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  /** The same, for arrays too. */
  public final Request iReduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return guard.start(
        () ->
            async()
                .reduceScatterBlock(
                    operand(sendbuf, (long) count * core().size(), type, recvbuf),
                    view(recvbuf, count, type),
                    op.on(type)));
  }

  /** In place: {@code MPI_Reduce_scatter_block}. */
  public final void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    guard.run(
        () ->
            core().reduceScatterBlock(view(buf, (long) count * core().size(), type), op.on(type)));
  }

  /** In place: {@code MPI_Ireduce_scatter_block}. */
  public final Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return iReduceScatterBlock((Object) buf, count, type, op);
  }

  /** The same, for arrays too. */
  public final Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    return guard.start(
        () ->
            async().reduceScatterBlock(view(buf, (long) count * core().size(), type), op.on(type)));
  }

  /** {@code MPI_Reduce_local}. */
  public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    Guard.global()
        .run(
            () ->
                op.on(type)
                    .reduceLocal(
                        operand(inBuf, count, type, inOutBuf), view(inOutBuf, count, type)));
  }

  private Blocks<Object> shares(
      @Nullable Object buf, int[] counts, Datatype type, @Nullable Object recvbuf) {
    long[] lengths = Lists.first(core().size(), counts);
    return Blocks.of(operand(buf, Arrays.stream(lengths).sum(), type, recvbuf), lengths);
  }
}
