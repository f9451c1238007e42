package dev.cohort.mpi;

import dev.cohort.mpi.Shape.Role;
import dev.cohort.mpi.collective.Purpose;
import dev.cohort.mpi.engine.Context.Lane;
import dev.cohort.mpi.plan.Collective;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One collective call that combines objects in rank order. Partial results have sizes that no plan
 * can know, so they go from point to point, where the user's receives cannot match them.
 */
final class ObjectReduction<T extends @Nullable Object> {
  private final Comm comm;
  private final String call;
  private final BinaryOperator<T> op;
  private final Parcels<T> parcels;
  private final int rank;
  private final int size;

  /** The call's number, so that no later call takes what ranks that disagree have left. */
  private final int tag;

  /** The ranks of the local group, and then those of the remote one. */
  private final Comm links;

  /** The first rank, among the links, of the group whose objects this one gets. */
  private final int partners;

  ObjectReduction(Comm comm, String call, Class<? super T> type, BinaryOperator<T> op) {
    comm.requireLive(call);
    if (op == null) throw comm.fail(ErrorClass.OP, call, "the operator is null");
    this.comm = comm;
    this.call = call;
    this.op = op;
    parcels = new Parcels<>(comm, call, type);
    rank = comm.rank();
    size = comm.size();
    tag = comm.agenda.calls();
    partners = comm.isInter() ? size : 0;
    int[] places = IntStream.range(0, size + comm.context.remoteSize()).toArray();
    links = comm.unhandled(comm.context.in(Lane.BOTH_GROUPS).among(places));
  }

  T reduce(T mine, int root) {
    announce(Purpose.REDUCE_OBJECTS, root);
    Role role = Role.of(comm, root);
    byte[] result = {};
    if (role.hasBlock) {
      result = combineOnFirst(mine);
      if (rank == 0 && !role.isRoot) send(result, partners + root).await();
    }
    if (role.isRoot) return parcels.unpack(rank == partners ? result : receive(partners));
    parcels.requireSuccess();
    return mine;
  }

  T allReduce(T mine) {
    comm.collective(call, Collective.BARRIER).purpose(Purpose.ALL_REDUCE_OBJECTS).runBlocking();
    byte[] result = combineOnFirst(mine);
    if (rank == 0 && comm.isInter()) {
      Request sent = send(result, partners);
      result = receive(partners);
      sent.await();
    }
    for (int step = Integer.highestOneBit(size); step > 0; step /= 2) {
      if (rank % (2 * step) == step) {
        result = receive(rank - step);
      } else if (rank % (2 * step) == 0 && rank + step < size) {
        send(result, rank + step).await();
      }
    }
    return parcels.unpack(result);
  }

  T scan(T mine) {
    comm.requireIntra(call);
    announce(Purpose.SCAN_OBJECTS, size - 1);
    byte[] result = parcels.pack(mine);
    for (int step = 1; step < size; step *= 2) {
      Request sent = send(result, rank + step < size ? rank + step : Mpi.PROC_NULL);
      if (rank >= step) result = parcels.combine(receive(rank - step), result, op);
      sent.await();
    }
    return parcels.unpack(result);
  }

  /** Lets the root, which must wait for all ranks anyway, see that they make this call. */
  private void announce(Purpose purpose, int root) {
    comm.collective(call, Collective.GATHER)
        .purpose(purpose)
        .send(Buf.of(new byte[1]))
        .receive(Buf.of(new byte[Role.of(comm, root).isRoot ? comm.partners() : 0]))
        .root(root)
        .runBlocking();
  }

  /** Goes up a binomial tree, which leaves the group's result on its rank 0. */
  private byte[] combineOnFirst(T mine) {
    byte[] result = parcels.pack(mine);
    for (int step = 1; step < size; step *= 2) {
      if (rank % (2 * step) == step) {
        send(result, rank - step).await();
      } else if (rank % (2 * step) == 0 && rank + step < size) {
        result = parcels.combine(result, receive(rank + step), op);
      }
    }
    return result;
  }

  private Request send(byte[] parcel, int destination) {
    return links.async().send(Buf.of(parcel), destination, tag);
  }

  private byte[] receive(int source) {
    Message message = Uninterrupted.matchedProbe(links, source, tag);
    byte[] parcel = ObjectMessages.allocate(call, message.status().bytes());
    message.receive(Buf.of(parcel));
    return parcel;
  }
}
