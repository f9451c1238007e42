package mpi;

import dev.cohort.compat.Lists;
import dev.cohort.compat.Views;
import dev.cohort.mpi.Blocks;
import dev.cohort.mpi.Buf;
import dev.cohort.mpi.CartComm;
import dev.cohort.mpi.GraphComm;
import dev.cohort.mpi.MpiException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A communicator of one group, and its collective calls. Their send and receive buffers may be one
 * array. The displacements of the v forms count array elements, from the offset.
 */
public class Intracomm extends Comm {
  Intracomm(dev.cohort.mpi.Comm core) {
    super(core);
  }

  /** Returns one of Cohort's own communicators in this API, with its topology. */
  public static Intracomm of(dev.cohort.mpi.Comm comm) {
    if (comm.isInter()) {
      throw new MPIException("this is an intercommunicator; use Intercomm.of");
    }
    return switch (comm) {
      case CartComm grid -> new Cartcomm(grid);
      case GraphComm graph -> new Graphcomm(graph);
      default -> new Intracomm(comm);
    };
  }

  private static @Nullable Intracomm orNull(dev.cohort.mpi.@Nullable Comm comm) {
    return comm == null ? null : of(comm);
  }

  /** Returns null for the colour {@code MPI.UNDEFINED}: {@code MPI_Comm_split}. */
  public @Nullable Intracomm Split(int color, int key) throws MPIException {
    return Errhandler.get(() -> orNull(core.split(MPI.DIALECT.colorIn(color), key)));
  }

  /** Returns null outside the group: {@code MPI_Comm_create}. */
  public @Nullable Intracomm Create(Group group) throws MPIException {
    return Errhandler.get(() -> orNull(core.create(group.core)));
  }

  /** Returns null outside the grid: {@code MPI_Cart_create}. */
  public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    return Errhandler.get(
        () -> (Cartcomm) orNull(core.cartesian(dims, Arrays.copyOf(periods, dims.length))));
  }

  /** Returns null outside the graph: {@code MPI_Graph_create}. */
  public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder)
      throws MPIException {
    return Errhandler.get(() -> (Graphcomm) orNull(core.graph(index, Lists.edges(index, edges))));
  }

  /** {@code MPI_Barrier}. */
  public void Barrier() throws MPIException {
    try {
      core.barrier();
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Bcast}. */
  public void Bcast(@Nullable Object buf, int offset, int count, Datatype datatype, int root)
      throws MPIException {
    try {
      if (datatype.isObjects()) {
        objects().broadcast(new Part(buf, offset, count, datatype), root);
      } else if (buf instanceof mpjbuf.Buffer packed) {
        packed.setSize(core.broadcast(packed.getSize(), root));
        core.broadcast(Packing.contents(packed), root);
      } else {
        core.broadcast(datatype.view(buf, offset, count), root);
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Gather}. */
  public void Gather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      if (sendtype.isObjects()) {
        objects()
            .gather(
                new Part(sendbuf, sendoffset, sendcount, sendtype),
                () -> Parts.equal(new Part(recvbuf, recvoffset, recvcount, recvtype), Size()),
                root);
      } else {
        core.gather(
            source(sendtype.view(sendbuf, sendoffset, sendcount), sendbuf == recvbuf),
            root == Rank() ? recvtype.view(recvbuf, recvoffset, forAll(recvcount)) : null,
            root);
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Gatherv}. */
  public void Gatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      if (sendtype.isObjects()) {
        objects()
            .gather(
                new Part(sendbuf, sendoffset, sendcount, sendtype),
                () -> Parts.listed(recvbuf, recvoffset, recvcounts, rdispls, recvtype, Size()),
                root);
      } else {
        core.gatherv(
            source(sendtype.view(sendbuf, sendoffset, sendcount), sendbuf == recvbuf),
            root == Rank()
                ? Parts.listed(recvbuf, recvoffset, recvcounts, rdispls, recvtype, Size())
                    .blocks(false)
                : null,
            root);
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Scatter}. */
  public void Scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      if (recvtype.isObjects()) {
        objects()
            .scatter(
                () -> Parts.equal(new Part(sendbuf, sendoffset, sendcount, sendtype), Size()),
                new Part(recvbuf, recvoffset, recvcount, recvtype),
                root);
      } else {
        core.scatter(
            root == Rank()
                ? source(sendtype.view(sendbuf, sendoffset, forAll(sendcount)), sendbuf == recvbuf)
                : null,
            recvtype.view(recvbuf, recvoffset, recvcount),
            root);
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Scatterv}. */
  public void Scatterv(
      @Nullable Object sendbuf,
      int sendoffset,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    try {
      if (recvtype.isObjects()) {
        objects()
            .scatter(
                () -> Parts.listed(sendbuf, sendoffset, sendcounts, sdispls, sendtype, Size()),
                new Part(recvbuf, recvoffset, recvcount, recvtype),
                root);
      } else {
        core.scatterv(
            root == Rank()
                ? Parts.listed(sendbuf, sendoffset, sendcounts, sdispls, sendtype, Size())
                    .blocks(sendbuf == recvbuf)
                : null,
            recvtype.view(recvbuf, recvoffset, recvcount),
            root);
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Allgather}. */
  public void Allgather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      if (sendtype.isObjects()) {
        objects()
            .allGather(
                new Part(sendbuf, sendoffset, sendcount, sendtype),
                Parts.equal(new Part(recvbuf, recvoffset, recvcount, recvtype), Size()));
      } else {
        core.allGather(
            source(sendtype.view(sendbuf, sendoffset, sendcount), sendbuf == recvbuf),
            recvtype.view(recvbuf, recvoffset, forAll(recvcount)));
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Allgatherv}. */
  public void Allgatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    try {
      if (sendtype.isObjects()) {
        objects()
            .allGather(
                new Part(sendbuf, sendoffset, sendcount, sendtype),
                Parts.listed(recvbuf, recvoffset, recvcounts, rdispls, recvtype, Size()));
      } else {
        core.allGatherv(
            source(sendtype.view(sendbuf, sendoffset, sendcount), sendbuf == recvbuf),
            Parts.listed(recvbuf, recvoffset, recvcounts, rdispls, recvtype, Size()).blocks(false));
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Alltoall}. */
  public void Alltoall(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    try {
      if (sendtype.isObjects()) {
        objects()
            .allToAll(
                Parts.equal(new Part(sendbuf, sendoffset, sendcount, sendtype), Size()),
                Parts.equal(new Part(recvbuf, recvoffset, recvcount, recvtype), Size()));
      } else {
        core.allToAll(
            source(sendtype.view(sendbuf, sendoffset, forAll(sendcount)), sendbuf == recvbuf),
            recvtype.view(recvbuf, recvoffset, forAll(recvcount)));
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Alltoallv}. */
  public void Alltoallv(
      @Nullable Object sendbuf,
      int sendoffset,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    try {
      if (sendtype.isObjects()) {
        objects()
            .allToAll(
                Parts.listed(sendbuf, sendoffset, sendcounts, sdispls, sendtype, Size()),
                Parts.listed(recvbuf, recvoffset, recvcounts, rdispls, recvtype, Size()));
      } else {
        core.allToAllv(
            Parts.listed(sendbuf, sendoffset, sendcounts, sdispls, sendtype, Size())
                .blocks(sendbuf == recvbuf),
            Parts.listed(recvbuf, recvoffset, recvcounts, rdispls, recvtype, Size()).blocks(false));
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Reduce}. */
  public void Reduce(
      Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op,
      int root)
      throws MPIException {
    try {
      if (datatype.isObjects()) {
        objects()
            .reduce(
                new Part(sendbuf, sendoffset, count, datatype),
                new Part(recvbuf, recvoffset, count, datatype),
                op,
                root);
      } else {
        core.reduce(
            operand(datatype.view(sendbuf, sendoffset, count), sendbuf == recvbuf),
            root == Rank() ? datatype.view(recvbuf, recvoffset, count) : null,
            op.on(datatype),
            root);
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Allreduce}. */
  public void Allreduce(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op)
      throws MPIException {
    try {
      if (datatype.isObjects()) {
        objects()
            .allReduce(
                new Part(sendbuf, sendoffset, count, datatype),
                new Part(recvbuf, recvoffset, count, datatype),
                op);
      } else {
        core.allReduce(
            operand(datatype.view(sendbuf, sendoffset, count), sendbuf == recvbuf),
            datatype.view(recvbuf, recvoffset, count),
            op.on(datatype));
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Scan}. */
  public void Scan(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op)
      throws MPIException {
    try {
      if (datatype.isObjects()) {
        objects()
            .scan(
                new Part(sendbuf, sendoffset, count, datatype),
                new Part(recvbuf, recvoffset, count, datatype),
                op);
      } else {
        core.scan(
            operand(datatype.view(sendbuf, sendoffset, count), sendbuf == recvbuf),
            datatype.view(recvbuf, recvoffset, count),
            op.on(datatype));
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  /** {@code MPI_Reduce_scatter}. */
  public void Reduce_scatter(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      Datatype datatype,
      Op op)
      throws MPIException {
    try {
      long[] counts = Lists.first(Size(), recvcounts);
      int total = Math.toIntExact(Arrays.stream(counts).sum());
      var mine = new Part(recvbuf, recvoffset, recvcounts[Rank()], datatype);
      if (datatype.isObjects()) {
        int before = (int) Arrays.stream(counts, 0, Rank()).sum();
        objects().reduceScatter(new Part(sendbuf, sendoffset, total, datatype), before, mine, op);
      } else {
        core.reduceScatter(
            Blocks.of(
                operand(datatype.view(sendbuf, sendoffset, total), sendbuf == recvbuf), counts),
            mine.view(),
            op.on(datatype));
      }
    } catch (MpiException e) {
      throw Errhandler.raise(e);
    }
  }

  private ObjectCollectives objects() {
    return new ObjectCollectives(core);
  }

  private long forAll(int count) {
    return (long) count * core.size();
  }

  private static Buf<Object> source(Buf<Object> data, boolean aliased) {
    return aliased ? Views.packedCopy(data) : data;
  }

  private static Buf<Object> operand(Buf<Object> data, boolean aliased) {
    return aliased ? Views.typedCopy(data) : data;
  }
}
