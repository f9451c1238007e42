package dev.cohort.mpi;

import dev.cohort.mpi.engine.Context.Lane;
import dev.cohort.mpi.engine.Operation;
import dev.cohort.mpi.engine.Partitions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A persistent receive whose partitions can be used as they arrive. See {@link
 * Comm#receivePartitioned}.
 */
public final class PartitionedReceive extends PersistentRequest {
  private final Parts parts;

  private PartitionedReceive(Parts parts) {
    super(parts);
    this.parts = parts;
  }

  static PartitionedReceive of(Comm comm, Buf<?> into, int partitions, int source, int tag) {
    return launch(new PartitionedReceive(new Parts(comm, into, partitions, source, tag)));
  }

  /**
   * Returns whether a partition is in the buffer: {@code MPI_Parrived}. Any thread may ask. In a
   * buffer that costs an extra copy, such as records, all partitions arrive together.
   */
  public boolean hasArrived(int partition) {
    Arguments.requirePartition(comm, "hasArrived", partition, parts.count);
    return intercepted("hasArrived", () -> operation == null || parts.hasArrived(partition));
  }

  private static final class Parts extends Transfer {
    private final Operand data = new Operand();
    private final Buf<?> into;
    private final int count;
    private final int source;
    private final int tag;
    private @Nullable Partitions partitions;

    /** The thread that started a run on a staged buffer, or null if it is not staged. */
    private @Nullable Thread stager;

    /** Why the staged data could not be stored, which the wait must report too. */
    private @Nullable MpiException failure;

    Parts(Comm comm, Buf<?> into, int count, int source, int tag) {
      bind(comm, "receivePartitioned");
      this.into = into;
      this.count = count;
      this.source = source;
      this.tag = tag;
    }

    private Partitions partitions() {
      return Objects.requireNonNull(partitions);
    }

    @Override
    void prepare(Comm comm, boolean persistent) {
      Arguments.partitionCount(into, count);
      Arguments.requireTag(tag);
      if (source == Mpi.ANY_SOURCE) {
        throw new MpiException(ErrorClass.RANK, "the source cannot be ANY_SOURCE");
      }
      data.set(into);
      int peer = Arguments.source(comm.context, source);
      long header = Arguments.expected(comm.context.in(Lane.PARTITION_HEADERS), tag);
      partitions =
          new Partitions(
              comm.engine, data.span, peer, header, comm.context.in(Lane.PARTITIONS).id());
    }

    @Override
    Operation open(Comm comm, boolean blocking) {
      data.openToOverwrite(false);
      stager = data.span.staged() ? Thread.currentThread() : null;
      failure = null;
      return partitions();
    }

    boolean hasArrived(int partition) {
      boolean arrived = test(partition);
      if (!arrived) {
        comm().engine.onVainTest();
      }
      return arrived;
    }

    private boolean test(int partition) {
      long each = data.bytes() / count;
      if (stager == null) {
        return partitions().hasArrived(comm().engine, partition * each, (partition + 1) * each);
      }
      comm().engine.poll();
      boolean done = partitions().isDone();
      if (done && (!needsItsThread() || stager == Thread.currentThread())) {
        try {
          close(true);
        } catch (MpiException e) {
          throw comm().raise("hasArrived", e);
        }
      }
      return done;
    }

    @Override
    void cancel(Comm comm, Operation running, Request request) {
      throw comm.fail(ErrorClass.REQUEST, "cancel", "a partitioned call cannot be cancelled");
    }

    @Override
    synchronized void close(boolean completed) {
      boolean filled = completed && source != Mpi.PROC_NULL && partitions().error() == null;
      try {
        data.close(filled ? data.bytes() : 0);
      } catch (MpiException e) {
        failure = e;
      }
      if (completed && failure != null) {
        throw failure;
      }
    }

    @Override
    boolean needsItsThread() {
      return data.isConfined();
    }

    @Override
    Status status(Comm comm) {
      return source == Mpi.PROC_NULL
          ? new Status(source, Mpi.ANY_TAG, 0, 1, false)
          : new Status(source, tag, data.bytes(), data.type.size(), false);
    }

    @Override
    Interceptor.Call describe(Interceptor.Mode mode) {
      return describe(mode, source, tag, into == null ? 0 : into.packedSize());
    }
  }
}
