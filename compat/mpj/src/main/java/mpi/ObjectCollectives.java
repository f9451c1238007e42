package mpi;

import static mpi.ObjectArrays.admitting;

import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import mpi.ObjectArrays.Target;
import org.jspecify.annotations.Nullable;

/** The collective calls on {@code MPI.OBJECT}. What only the root has comes from a supplier. */
record ObjectCollectives(dev.cohort.mpi.Comm comm) {
  private static final Class<Object> ANY = Object.class;

  void broadcast(Part data, int root) {
    if (root == comm.rank()) {
      comm.broadcastObject(data.objects(), ANY, root);
    } else {
      data.target()
          .store(admitting(() -> comm.<@Nullable Object[]>broadcastObject(null, ANY, root)));
    }
  }

  void gather(Part send, Supplier<Parts> receive, int root) {
    store(
        root == comm.rank() ? receive.get().targets() : List.of(),
        admitting(() -> comm.gatherObjects(send.objects(), ANY, root)));
  }

  void scatter(Supplier<Parts> send, Part receive, int root) {
    List<@Nullable Object[]> all = root == comm.rank() ? send.get().objects() : List.of();
    receive.target().store(admitting(() -> comm.scatterObjects(all, ANY, root)));
  }

  void allGather(Part send, Parts receive) {
    store(receive.targets(), admitting(() -> comm.allGatherObjects(send.objects(), ANY)));
  }

  void allToAll(Parts send, Parts receive) {
    store(receive.targets(), admitting(() -> comm.allToAllObjects(send.objects(), ANY)));
  }

  void reduce(Part send, Part receive, Op op, int root) {
    Target into = root == comm.rank() ? receive.target() : null;
    @Nullable Object[] result =
        admitting(() -> comm.reduceObjects(send.objects(), ANY, combiner(send, op), root));
    if (into != null) {
      into.store(result);
    }
  }

  void allReduce(Part send, Part receive, Op op) {
    receive.target().store(reducedOnAll(send, op));
  }

  void scan(Part send, Part receive, Op op) {
    receive
        .target()
        .store(admitting(() -> comm.scanObjects(send.objects(), ANY, combiner(send, op))));
  }

  /** Keeps the instances of the result that follow those of the lower ranks. */
  void reduceScatter(Part send, int before, Part receive, Op op) {
    int size = send.type().Size();
    int first = before * size;
    receive
        .target()
        .store(Arrays.copyOfRange(reducedOnAll(send, op), first, first + receive.count() * size));
  }

  private static void store(List<Target> targets, List<@Nullable Object[]> objects) {
    for (int rank = 0; rank < targets.size(); rank++) {
      targets.get(rank).store(objects.get(rank));
    }
  }

  private @Nullable Object[] reducedOnAll(Part send, Op op) {
    return admitting(() -> comm.allReduceObjects(send.objects(), ANY, combiner(send, op)));
  }

  private static BinaryOperator<@Nullable Object[]> combiner(Part shape, Op op) {
    var _ = op.function(); // Refuses a predefined operator before any rank waits.
    return (in, inOut) -> {
      @Nullable Object[] result = laidOut(inOut, shape);
      op.combine(laidOut(in, shape), result, shape.count(), shape.type());
      return ObjectArrays.take(result, Op.origin(shape.type()), shape.count(), shape.type());
    };
  }

  /** Returns objects where the user's function looks for them, by the datatype. */
  private static @Nullable Object[] laidOut(@Nullable Object[] objects, Part shape) {
    Datatype type = shape.type();
    var all = type.core.contiguous(shape.count());
    int length = Op.origin(type) + (int) ((all.trueLowerBound() + all.trueExtent()) / type.unit);
    @Nullable Object[] array = ObjectArrays.like(objects, length);
    ObjectArrays.target(array, Op.origin(type), shape.count(), type).store(objects);
    return array;
  }
}
