package dev.cohort.mpi;

import dev.cohort.mpi.Shape.Role;
import java.io.ObjectInputFilter;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The blocking collective calls of a {@link Comm} that return their results. */
public abstract sealed class Shorthands extends BlockingOperations permits Comm {
  Shorthands() {}

  /** Returns the filter that was set on this communicator, or inherited by it. */
  public Optional<ObjectInputFilter> objectFilter() {
    return Optional.ofNullable(comm().objects.filter());
  }

  /**
   * Returns all ranks' data on the root, and no blocks on the others: {@code MPI_Gatherv}. The
   * buffer gives the result's type, so a rank with nothing to send gives an empty array.
   */
  public <A> Gathered<A> gatherv(Buf<A> mine, int root) {
    var call = new InferredCounts(comm(), "gatherv");
    return asOne("gatherv", root, () -> call.gather(mine, root));
  }

  /** Returns all ranks' data, of any lengths: {@code MPI_Allgatherv}. */
  public <A> Gathered<A> allGatherv(Buf<A> mine) {
    var call = new InferredCounts(comm(), "allGatherv");
    return asOne("allGatherv", Mpi.UNDEFINED, () -> call.allGather(mine));
  }

  /** Returns this rank's block of the root's, which alone gives any: {@code MPI_Scatterv}. */
  public <A> A scatterv(@Nullable Blocks<A> send, int root, Class<A> arrayType) {
    var call = new InferredCounts(comm(), "scatterv");
    return asOne("scatterv", root, () -> call.scatter(send, root, arrayType));
  }

  /** Sends a block to each rank, and returns the block from each: {@code MPI_Alltoallv}. */
  public <A> Gathered<A> allToAllv(Blocks<A> send, Class<A> arrayType) {
    var call = new InferredCounts(comm(), "allToAllv");
    return asOne("allToAllv", Mpi.UNDEFINED, () -> call.allToAll(send, arrayType));
  }

  /**
   * Returns the root's object on the root, and a copy of it on the others, whose own is ignored.
   */
  public <T extends @Nullable Object> T broadcastObject(
      @Nullable T object, Class<? super T> type, int root) {
    var call = new ObjectCollective<T>(comm(), "broadcastObject", type);
    return asOne("broadcastObject", root, () -> call.broadcast(object, root));
  }

  /** Returns copies of the ranks' objects on the root, and an empty list on the others. */
  public <T extends @Nullable Object> List<T> gatherObjects(
      T mine, Class<? super T> type, int root) {
    var call = new ObjectCollective<T>(comm(), "gatherObjects", type);
    return asOne("gatherObjects", root, () -> call.gather(mine, root));
  }

  /** Returns copies of the ranks' objects, in rank order. */
  public <T extends @Nullable Object> List<T> allGatherObjects(T mine, Class<? super T> type) {
    var call = new ObjectCollective<T>(comm(), "allGatherObjects", type);
    return asOne("allGatherObjects", Mpi.UNDEFINED, () -> call.allGather(mine));
  }

  /** Returns a copy of this rank's object in the root's list. The others' lists are ignored. */
  public <T extends @Nullable Object> T scatterObjects(
      @Nullable List<? extends T> objects, Class<? super T> type, int root) {
    var call = new ObjectCollective<T>(comm(), "scatterObjects", type);
    return asOne("scatterObjects", root, () -> call.scatter(objects, root));
  }

  /** Sends an object to each rank, and returns the object from each. */
  public <T extends @Nullable Object> List<T> allToAllObjects(
      List<? extends T> objects, Class<? super T> type) {
    var call = new ObjectCollective<T>(comm(), "allToAllObjects", type);
    return asOne("allToAllObjects", Mpi.UNDEFINED, () -> call.allToAll(objects));
  }

  /**
   * Returns the ranks' objects combined in rank order on the root, and their own on the others. The
   * operator must be associative. It gets copies, which it may change.
   */
  public <T extends @Nullable Object> T reduceObjects(
      T mine, Class<? super T> type, BinaryOperator<T> op, int root) {
    var call = new ObjectReduction<T>(comm(), "reduceObjects", type, op);
    return asOne("reduceObjects", root, () -> call.reduce(mine, root));
  }

  /** Like {@link #reduceObjects}, but every rank gets a copy of the one result. */
  public <T extends @Nullable Object> T allReduceObjects(
      T mine, Class<? super T> type, BinaryOperator<T> op) {
    var call = new ObjectReduction<T>(comm(), "allReduceObjects", type, op);
    return asOne("allReduceObjects", Mpi.UNDEFINED, () -> call.allReduce(mine));
  }

  /** Like {@link #reduceObjects}, but each rank gets the result for the ranks up to its own. */
  public <T extends @Nullable Object> T scanObjects(
      T mine, Class<? super T> type, BinaryOperator<T> op) {
    var call = new ObjectReduction<T>(comm(), "scanObjects", type, op);
    return asOne("scanObjects", Mpi.UNDEFINED, () -> call.scan(mine));
  }

  /** Returns the root's value on all ranks. */
  public int broadcast(int value, int root) {
    int[] one = workspace().holding(value);
    broadcast(Buf.of(one), root);
    return one[0];
  }

  /** Returns the root's value on all ranks. */
  public long broadcast(long value, int root) {
    long[] one = workspace().holding(value);
    broadcast(Buf.of(one), root);
    return one[0];
  }

  /** Returns the root's value on all ranks. */
  public double broadcast(double value, int root) {
    double[] one = workspace().holding(value);
    broadcast(Buf.of(one), root);
    return one[0];
  }

  /** Returns the ranks' values combined on the root, and their own on the others. */
  public int reduce(int value, Op.Predefined op, int root) {
    int[] one = workspace().holding(value);
    reduce(Buf.of(one), op, root);
    return one[0];
  }

  /** Returns the ranks' values combined on the root, and their own on the others. */
  public long reduce(long value, Op.Predefined op, int root) {
    long[] one = workspace().holding(value);
    reduce(Buf.of(one), op, root);
    return one[0];
  }

  /** Returns the ranks' values combined on the root, and their own on the others. */
  public double reduce(double value, Op.Predefined op, int root) {
    double[] one = workspace().holding(value);
    reduce(Buf.of(one), op, root);
    return one[0];
  }

  /** Returns the ranks' values combined. */
  public int allReduce(int value, Op.Predefined op) {
    int[] one = workspace().holding(value);
    if (comm().isInter()) {
      allReduce(Buf.of(new int[] {value}), Buf.of(one), op);
    } else {
      allReduce(Buf.of(one), op);
    }
    return one[0];
  }

  /** Returns the ranks' values combined. */
  public long allReduce(long value, Op.Predefined op) {
    long[] one = workspace().holding(value);
    if (comm().isInter()) {
      allReduce(Buf.of(new long[] {value}), Buf.of(one), op);
    } else {
      allReduce(Buf.of(one), op);
    }
    return one[0];
  }

  /** Returns the ranks' values combined. */
  public double allReduce(double value, Op.Predefined op) {
    double[] one = workspace().holding(value);
    if (comm().isInter()) {
      allReduce(Buf.of(new double[] {value}), Buf.of(one), op);
    } else {
      allReduce(Buf.of(one), op);
    }
    return one[0];
  }

  /** Returns the ranks' values on the root, and an empty array on the others. */
  public int[] gather(int value, int root) {
    int[] all = new int[blocksAt(root)];
    gather(Buf.of(workspace().holding(value)), Buf.of(all), root);
    return all;
  }

  /** Returns the ranks' values on the root, and an empty array on the others. */
  public long[] gather(long value, int root) {
    long[] all = new long[blocksAt(root)];
    gather(Buf.of(workspace().holding(value)), Buf.of(all), root);
    return all;
  }

  /** Returns the ranks' values on the root, and an empty array on the others. */
  public double[] gather(double value, int root) {
    double[] all = new double[blocksAt(root)];
    gather(Buf.of(workspace().holding(value)), Buf.of(all), root);
    return all;
  }

  /** Returns the ranks' values. */
  public int[] allGather(int value) {
    int[] all = new int[comm().partners()];
    allGather(Buf.of(workspace().holding(value)), Buf.of(all));
    return all;
  }

  /** Returns the ranks' values. */
  public long[] allGather(long value) {
    long[] all = new long[comm().partners()];
    allGather(Buf.of(workspace().holding(value)), Buf.of(all));
    return all;
  }

  /** Returns the ranks' values. */
  public double[] allGather(double value) {
    double[] all = new double[comm().partners()];
    allGather(Buf.of(workspace().holding(value)), Buf.of(all));
    return all;
  }

  /** Returns the values of the ranks up to this one, combined. */
  public int scan(int value, Op.Predefined op) {
    comm().requireIntra("scan");
    int[] one = workspace().holding(value);
    scan(Buf.of(one), op);
    return one[0];
  }

  /** Returns the values of the ranks up to this one, combined. */
  public long scan(long value, Op.Predefined op) {
    comm().requireIntra("scan");
    long[] one = workspace().holding(value);
    scan(Buf.of(one), op);
    return one[0];
  }

  /** Returns the values of the ranks up to this one, combined. */
  public double scan(double value, Op.Predefined op) {
    comm().requireIntra("scan");
    double[] one = workspace().holding(value);
    scan(Buf.of(one), op);
    return one[0];
  }

  /** Returns the values of the ranks before this one, combined; on rank 0, the op's identity. */
  public int exclusiveScan(int value, Op.Predefined op) {
    comm().requireIntra("exclusiveScan");
    int[] one = workspace().holding(value);
    exclusiveScan(Buf.of(one), op);
    return comm().rank() > 0 ? one[0] : (int) identity(op);
  }

  /** Returns the values of the ranks before this one, combined; on rank 0, the op's identity. */
  public long exclusiveScan(long value, Op.Predefined op) {
    comm().requireIntra("exclusiveScan");
    long[] one = workspace().holding(value);
    exclusiveScan(Buf.of(one), op);
    return comm().rank() > 0 ? one[0] : (long) identity(op);
  }

  /** Returns the values of the ranks before this one, combined; on rank 0, the op's identity. */
  public double exclusiveScan(double value, Op.Predefined op) {
    comm().requireIntra("exclusiveScan");
    double[] one = workspace().holding(value);
    exclusiveScan(Buf.of(one), op);
    return comm().rank() > 0 ? one[0] : identity(op);
  }

  /** Makes a call that has several parts, of which an interceptor sees only the whole. */
  private <T extends @Nullable Object> T asOne(String name, int root, Supplier<T> parts) {
    return Interception.around(comm(), name, root, Mpi.UNDEFINED, parts);
  }

  private int blocksAt(int root) {
    return Role.of(comm(), root).isRoot ? comm().partners() : 0;
  }

  /** A cast to an integer type turns the infinities into its extremes. */
  private static double identity(Op.Predefined op) {
    if (op == Op.MIN) return Double.POSITIVE_INFINITY;
    if (op == Op.MAX) return Double.NEGATIVE_INFINITY;
    if (op == Op.BITWISE_AND) return -1;
    return op == Op.PRODUCT || op == Op.LOGICAL_AND ? 1 : 0;
  }
}
