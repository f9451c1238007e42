package dev.cohort.mpi;

import dev.cohort.mpi.Shape.Role;
import dev.cohort.mpi.collective.Purpose;
import dev.cohort.mpi.plan.Collective;
import org.jspecify.annotations.Nullable;

/** The v forms whose receivers learn their counts from a collective call that goes first. */
record InferredCounts(Comm comm, String call, Purpose purpose) {
  InferredCounts(Comm comm, String call) {
    this(comm, call, Purpose.INFERRED_COUNTS);
  }

  <A> Gathered<A> gather(Buf<A> mine, int root) {
    ResultArray<A> array = ResultArray.like(comm, call, mine);
    long[] bytes = new long[Role.of(comm, root).isRoot ? comm.partners() : 0];
    start(Collective.GATHER).send(sizeOf(mine)).receive(Buf.of(bytes)).root(root).runBlocking();
    Gathered<A> all = array.allocate(bytes);
    start(Collective.GATHERV).send(mine).receive(all.blocks()).root(root).runBlocking();
    return all;
  }

  <A> Gathered<A> allGather(Buf<A> mine) {
    ResultArray<A> array = ResultArray.like(comm, call, mine);
    long[] bytes = new long[comm.partners()];
    start(Collective.ALL_GATHER).send(sizeOf(mine)).receive(Buf.of(bytes)).runBlocking();
    Gathered<A> all = array.allocate(bytes);
    start(Collective.ALL_GATHERV).send(mine).receive(all.blocks()).runBlocking();
    return all;
  }

  <A> A scatter(@Nullable Blocks<A> send, int root, Class<A> arrayType) {
    ResultArray<A> array = ResultArray.of(comm, call, arrayType);
    long[] bytes = {0};
    Buf<long[]> sizes = Role.of(comm, root).isRoot ? sizesOf(send) : null;
    start(Collective.SCATTER).send(sizes).receive(Buf.of(bytes)).root(root).runBlocking();
    Gathered<A> mine = array.allocate(bytes);
    start(Collective.SCATTERV).send(send).receive(mine.blocks().get(0)).root(root).runBlocking();
    return mine.data();
  }

  <A> Gathered<A> allToAll(Blocks<A> send, Class<A> arrayType) {
    ResultArray<A> array = ResultArray.of(comm, call, arrayType);
    long[] bytes = new long[comm.partners()];
    Buf<long[]> sizes = sizesOf(send);
    start(Collective.ALL_TO_ALL).send(sizes).receive(Buf.of(bytes)).runBlocking();
    Gathered<A> all = array.allocate(bytes);
    start(Collective.ALL_TO_ALLV).send(send).receive(all.blocks()).runBlocking();
    return all;
  }

  /** Returns the root's bytes, or none on the other ranks of its group in an intercommunicator. */
  byte[] broadcast(byte[] mine, int root) {
    long[] length = {mine.length};
    start(Collective.BROADCAST).receive(Buf.of(length)).root(root).runBlocking();
    byte[] bytes = Role.of(comm, root).isRoot ? mine : ObjectMessages.allocate(call, length[0]);
    start(Collective.BROADCAST).receive(ObjectMessages.wrap(bytes)).root(root).runBlocking();
    return bytes;
  }

  private static Buf<long[]> sizeOf(Buf<?> mine) {
    return Buf.of(new long[] {mine.packedSize()});
  }

  private Buf<long[]> sizesOf(@Nullable Blocks<?> send) {
    if (send == null) {
      throw comm.fail(ErrorClass.BUFFER, call, "the send buffer is null");
    }
    if (send.size() != comm.partners()) {
      throw comm.fail(
          ErrorClass.COUNT,
          call,
          "there are " + send.size() + " blocks for " + comm.partners() + " ranks");
    }
    return Buf.of(send.packed.bytes().stream().mapToLong(Long::longValue).toArray());
  }

  private Collecting start(Collective collective) {
    return comm.collective(call, collective).purpose(purpose);
  }
}
