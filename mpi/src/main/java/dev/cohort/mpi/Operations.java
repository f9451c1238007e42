package dev.cohort.mpi;

import static dev.cohort.mpi.plan.Collective.ALL_GATHER;
import static dev.cohort.mpi.plan.Collective.ALL_GATHERV;
import static dev.cohort.mpi.plan.Collective.ALL_REDUCE;
import static dev.cohort.mpi.plan.Collective.ALL_TO_ALL;
import static dev.cohort.mpi.plan.Collective.ALL_TO_ALLV;
import static dev.cohort.mpi.plan.Collective.BARRIER;
import static dev.cohort.mpi.plan.Collective.BROADCAST;
import static dev.cohort.mpi.plan.Collective.EXCLUSIVE_SCAN;
import static dev.cohort.mpi.plan.Collective.GATHER;
import static dev.cohort.mpi.plan.Collective.GATHERV;
import static dev.cohort.mpi.plan.Collective.NEIGHBOR_ALL_GATHER;
import static dev.cohort.mpi.plan.Collective.NEIGHBOR_ALL_GATHERV;
import static dev.cohort.mpi.plan.Collective.NEIGHBOR_ALL_TO_ALL;
import static dev.cohort.mpi.plan.Collective.NEIGHBOR_ALL_TO_ALLV;
import static dev.cohort.mpi.plan.Collective.REDUCE;
import static dev.cohort.mpi.plan.Collective.REDUCE_SCATTER;
import static dev.cohort.mpi.plan.Collective.REDUCE_SCATTER_BLOCK;
import static dev.cohort.mpi.plan.Collective.SCAN;
import static dev.cohort.mpi.plan.Collective.SCATTER;
import static dev.cohort.mpi.plan.Collective.SCATTERV;

import dev.cohort.mpi.Sending.Mode;
import dev.cohort.mpi.collective.Purpose;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.plan.Collective;
import org.jspecify.annotations.Nullable;

/**
 * The sends and collective calls of a communicator, in any of the three modes. On a {@link Comm}
 * they block, on {@link Comm#async} they start and return a {@link Request}, and on {@link
 * Comm#persistent} they return one that starts on demand.
 *
 * <p>All ranks make the same collective calls in the same order. Counts come from the buffers, and
 * must fit exactly: use {@link Buf#slice} for a part of an array. A buffer that only the root needs
 * may be null elsewhere. The form with one buffer is the standard's {@code MPI_IN_PLACE}.
 *
 * <p>On an intercommunicator, data goes from each group to the other, and a buffer has a block for
 * each remote rank. The root gives {@link Mpi#ROOT} as the root, the rest of its group {@link
 * Mpi#PROC_NULL}, and the other group the root's rank.
 *
 * @param <R> what a call returns: nothing, or a request
 */
public abstract sealed class Operations<R extends @Nullable Object>
    permits BlockingOperations, Deferred {
  Operations() {}

  abstract Comm comm();

  abstract Sending sending();

  abstract Collecting collecting();

  abstract R run(Transfer transfer);

  /** Returns how a send of this mode may try the shortcut, if at all. */
  abstract Shortcut.@Nullable Way way();

  /** Returns the result of a call that is complete already. */
  abstract R done();

  /**
   * Sends a message: {@code MPI_Send}, {@code MPI_Isend}, {@code MPI_Send_init}. It completes when
   * the buffer is free again, which may be only once the receive has started.
   */
  public final R send(Buf<?> data, int destination, int tag) {
    return send("send", Mode.STANDARD, data, destination, tag);
  }

  /**
   * Sends, and completes only once the receive has started: {@code MPI_Ssend}, {@code MPI_Issend},
   * {@code MPI_Ssend_init}.
   */
  public final R sendSynchronous(Buf<?> data, int destination, int tag) {
    return send("sendSynchronous", Mode.SYNCHRONOUS, data, destination, tag);
  }

  /**
   * Sends a copy, and so completes at once: {@code MPI_Bsend}, {@code MPI_Ibsend}, {@code
   * MPI_Bsend_init}. See {@link Comm#limitSendBuffer}.
   */
  public final R sendBuffered(Buf<?> data, int destination, int tag) {
    return send("sendBuffered", Mode.BUFFERED, data, destination, tag);
  }

  /**
   * Sends to a receive that has started already: {@code MPI_Rsend}, {@code MPI_Irsend}, {@code
   * MPI_Rsend_init}.
   */
  public final R sendReady(Buf<?> data, int destination, int tag) {
    return send("sendReady", Mode.STANDARD, data, destination, tag);
  }

  /** Sends an object as it is now, for {@link Comm#receiveObject}. */
  public final R sendObject(@Nullable Object object, int destination, int tag) {
    byte[] bytes = ObjectMessages.encode(comm(), "sendObject", object);
    return send(
        "sendObject", Mode.STANDARD, ObjectMessages.message(object, bytes), destination, tag);
  }

  /** Completes once all ranks have called it: {@code MPI_Barrier}. */
  public final R barrier() {
    return collect("barrier", BARRIER, null, null, false, null, 0);
  }

  /** Copies the root's data to all ranks: {@code MPI_Bcast}. */
  public final R broadcast(Buf<?> data, int root) {
    return collect("broadcast", BROADCAST, null, data, false, null, root);
  }

  /** Collects a block from each rank at the root, in rank order: {@code MPI_Gather}. */
  public final <A> R gather(@Nullable Buf<A> send, @Nullable Buf<A> receive, int root) {
    return collect("gather", GATHER, send, receive, false, null, root);
  }

  /** Gathers in place: the root gives all blocks with its own filled in, and the others theirs. */
  public final R gather(Buf<?> data, int root) {
    return collect("gather", GATHER, data, data, true, null, root);
  }

  /** Gathers blocks of any sizes: {@code MPI_Gatherv}. */
  public final <A> R gatherv(@Nullable Buf<A> send, @Nullable Blocks<A> receive, int root) {
    return run(collective("gatherv", GATHERV).send(send).receive(receive).root(root));
  }

  /** Gathers blocks of any sizes at a root whose own is in place. The others use the form above. */
  public final R gatherv(Blocks<?> data, int root) {
    return run(collective("gatherv", GATHERV).inPlace(data).root(root));
  }

  /** Gives each rank its block of the root's data: {@code MPI_Scatter}. */
  public final <A> R scatter(@Nullable Buf<A> send, @Nullable Buf<A> receive, int root) {
    return collect("scatter", SCATTER, send, receive, false, null, root);
  }

  /** Scatters in place: the root gives all blocks and keeps its own, and the others give theirs. */
  public final R scatter(Buf<?> data, int root) {
    return collect("scatter", SCATTER, data, data, true, null, root);
  }

  /** Scatters blocks of any sizes: {@code MPI_Scatterv}. */
  public final <A> R scatterv(@Nullable Blocks<A> send, @Nullable Buf<A> receive, int root) {
    return run(collective("scatterv", SCATTERV).send(send).receive(receive).root(root));
  }

  /** Scatters blocks of any sizes from a root that keeps its own. The others use the form above. */
  public final R scatterv(Blocks<?> data, int root) {
    return run(collective("scatterv", SCATTERV).inPlace(data).root(root));
  }

  /** Gives every rank each rank's block, in rank order: {@code MPI_Allgather}. */
  public final <A> R allGather(Buf<A> send, Buf<A> receive) {
    return collect("allGather", ALL_GATHER, send, receive, false, null, 0);
  }

  /** The same in place: each rank has filled in its own block. */
  public final R allGather(Buf<?> data) {
    return collect("allGather", ALL_GATHER, data, data, true, null, 0);
  }

  /** Gives every rank each rank's block, of any size: {@code MPI_Allgatherv}. */
  public final <A> R allGatherv(Buf<A> send, Blocks<A> receive) {
    return run(collective("allGatherv", ALL_GATHERV).send(send).receive(receive));
  }

  /** The same in place: each rank has filled in its own block. */
  public final R allGatherv(Blocks<?> data) {
    return run(collective("allGatherv", ALL_GATHERV).inPlace(data));
  }

  /** Sends block j of rank i to block i of rank j: {@code MPI_Alltoall}. */
  public final <A> R allToAll(Buf<A> send, Buf<A> receive) {
    return collect("allToAll", ALL_TO_ALL, send, receive, false, null, 0);
  }

  /** The same in place. */
  public final R allToAll(Buf<?> data) {
    return collect("allToAll", ALL_TO_ALL, data, data, true, null, 0);
  }

  /** Exchanges blocks of any sizes between all ranks: {@code MPI_Alltoallv}. */
  public final <A> R allToAllv(Blocks<A> send, Blocks<A> receive) {
    return run(collective("allToAllv", ALL_TO_ALLV).send(send).receive(receive));
  }

  /** The same in place, so two ranks' blocks for each other have one size. */
  public final R allToAllv(Blocks<?> data) {
    return run(collective("allToAllv", ALL_TO_ALLV).inPlace(data));
  }

  /** Exchanges blocks of any sizes and datatypes between all ranks: {@code MPI_Alltoallw}. */
  public final R allToAllw(Blocks<?> send, Blocks<?> receive) {
    return run(collective("allToAllw", ALL_TO_ALLV).send(send).receive(receive));
  }

  /** The same in place, so two ranks' blocks for each other have one type signature. */
  public final R allToAllw(Blocks<?> data) {
    return run(collective("allToAllw", ALL_TO_ALLV).inPlace(data));
  }

  /** Combines the ranks' vectors, element by element, at the root: {@code MPI_Reduce}. */
  public final <A> R reduce(
      @Nullable Buf<A> send, @Nullable Buf<A> receive, Op<? super A> op, int root) {
    return collect("reduce", REDUCE, send, receive, false, op, root);
  }

  /** The same in place: the result replaces the root's data, and the others keep theirs. */
  public final <A> R reduce(Buf<A> data, Op<? super A> op, int root) {
    return collect("reduce", REDUCE, data, data, true, op, root);
  }

  /** Combines the ranks' vectors, and gives all the same bits: {@code MPI_Allreduce}. */
  public final <A> R allReduce(Buf<A> send, Buf<A> receive, Op<? super A> op) {
    return collect("allReduce", ALL_REDUCE, send, receive, false, op, 0);
  }

  /** The same in place. */
  public final <A> R allReduce(Buf<A> data, Op<? super A> op) {
    return collect("allReduce", ALL_REDUCE, data, data, true, op, 0);
  }

  /** Combines the ranks' vectors, and gives each its block: {@code MPI_Reduce_scatter}. */
  public final <A> R reduceScatter(Blocks<A> send, Buf<A> receive, Op<? super A> op) {
    return run(collective("reduceScatter", REDUCE_SCATTER).send(send).receive(receive).op(op));
  }

  /** The same in place: this rank's block of the result is left at the start. */
  public final <A> R reduceScatter(Blocks<A> data, Op<? super A> op) {
    return run(collective("reduceScatter", REDUCE_SCATTER).inPlace(data).op(op));
  }

  /** Combines, and gives each rank an equal block: {@code MPI_Reduce_scatter_block}. */
  public final <A> R reduceScatterBlock(Buf<A> send, Buf<A> receive, Op<? super A> op) {
    return collect("reduceScatterBlock", REDUCE_SCATTER_BLOCK, send, receive, false, op, 0);
  }

  /** The same in place: this rank's block of the result is left at the start. */
  public final <A> R reduceScatterBlock(Buf<A> data, Op<? super A> op) {
    return collect("reduceScatterBlock", REDUCE_SCATTER_BLOCK, data, data, true, op, 0);
  }

  /** Combines the vectors of the ranks up to and including this one: {@code MPI_Scan}. */
  public final <A> R scan(Buf<A> send, Buf<A> receive, Op<? super A> op) {
    return collect("scan", SCAN, send, receive, false, op, 0);
  }

  /** The same in place. */
  public final <A> R scan(Buf<A> data, Op<? super A> op) {
    return collect("scan", SCAN, data, data, true, op, 0);
  }

  /**
   * Combines the vectors of the ranks before this one: {@code MPI_Exscan}. Rank 0's is unchanged.
   */
  public final <A> R exclusiveScan(Buf<A> send, Buf<A> receive, Op<? super A> op) {
    return collect("exclusiveScan", EXCLUSIVE_SCAN, send, receive, false, op, 0);
  }

  /** The same in place. */
  public final <A> R exclusiveScan(Buf<A> data, Op<? super A> op) {
    return collect("exclusiveScan", EXCLUSIVE_SCAN, data, data, true, op, 0);
  }

  /**
   * Sends one block to each destination in the topology, and receives one from each source: {@code
   * MPI_Neighbor_allgather}. The null process has a block, which stays as it is.
   */
  public final <A> R neighborAllGather(Buf<A> send, Buf<A> receive) {
    return collect("neighborAllGather", NEIGHBOR_ALL_GATHER, send, receive, false, null, 0);
  }

  /** The same for blocks of any sizes: {@code MPI_Neighbor_allgatherv}. */
  public final <A> R neighborAllGatherv(Buf<A> send, Blocks<A> receive) {
    return run(collective("neighborAllGatherv", NEIGHBOR_ALL_GATHERV).send(send).receive(receive));
  }

  /** Sends each destination in the topology a block of its own: {@code MPI_Neighbor_alltoall}. */
  public final <A> R neighborAllToAll(Buf<A> send, Buf<A> receive) {
    return collect("neighborAllToAll", NEIGHBOR_ALL_TO_ALL, send, receive, false, null, 0);
  }

  /** The same for blocks of any sizes: {@code MPI_Neighbor_alltoallv}. */
  public final <A> R neighborAllToAllv(Blocks<A> send, Blocks<A> receive) {
    return run(collective("neighborAllToAllv", NEIGHBOR_ALL_TO_ALLV).send(send).receive(receive));
  }

  /** The same for blocks of any sizes and datatypes: {@code MPI_Neighbor_alltoallw}. */
  public final R neighborAllToAllw(Blocks<?> send, Blocks<?> receive) {
    return run(collective("neighborAllToAllw", NEIGHBOR_ALL_TO_ALLV).send(send).receive(receive));
  }

  /** The Buf does not enter the branch: if that is rarely taken, the JIT would have to keep it. */
  private R send(String call, Mode mode, Buf<?> data, int destination, int tag) {
    Comm comm = comm();
    if (data == null) {
      throw comm.fail(ErrorClass.BUFFER, call, "the send buffer is null");
    }
    Shortcut.Way way = way();
    if (mode == Mode.STANDARD
        && way != null
        && comm.shortcut.move(way, data.base, data.offset, data.count, data.type, destination, tag)
            >= 0) {
      return done();
    }
    Sending sending = sending().set(comm, call, destination, tag, mode);
    sending.data.set(data.base, data.offset, data.count, data.type);
    return run(sending);
  }

  /** Makes a call that has no blocks. Only the buffers' fields go on, so no object need exist. */
  private R collect(
      String call,
      Collective collective,
      @Nullable Buf<?> send,
      @Nullable Buf<?> receive,
      boolean oneBuffer,
      @Nullable Op<?> op,
      int root) {
    Object input = send == null ? null : send.base;
    long inputAt = send == null ? 0 : send.offset;
    long inputCount = send == null ? Operand.ABSENT : send.count;
    TypeMap inputType = send == null ? TypeMap.BYTE : send.type;
    Object result = receive == null ? null : receive.base;
    long resultAt = receive == null ? 0 : receive.offset;
    long resultCount = receive == null ? Operand.ABSENT : receive.count;
    TypeMap resultType = receive == null ? TypeMap.BYTE : receive.type;
    if (way() == Shortcut.Way.SEND) {
      long form = Recipe.form(collective, oneBuffer, Purpose.DATA, root);
      Rerun rerun = comm().recipes.rerun(form, op, inputCount, inputType, resultCount, resultType);
      if (rerun != null && rerun.tryRun(input, inputAt, result, resultAt, call)) {
        return done();
      }
    }
    Collecting collecting = collective(call, collective).root(root);
    collecting.input.set(input, inputAt, inputCount, inputType);
    collecting.result.set(result, resultAt, resultCount, resultType);
    collecting.oneBuffer = oneBuffer;
    collecting.op = op;
    return run(collecting);
  }

  final Collecting collective(String name, Collective collective) {
    return collecting().set(comm(), name, collective);
  }
}
