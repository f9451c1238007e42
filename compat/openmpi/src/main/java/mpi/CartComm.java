package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.compat.Lists;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks lie on a grid. */
public final class CartComm extends Intracomm {
  CartComm(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /** As {@link #dup}, with an unchecked exception. */
  @Override
  public CartComm clone() {
    return Guard.unchecked(this::dup);
  }

  @Override
  public CartComm dup() throws MPIException {
    return duplicateInto(blank(), MPI.INFO_NULL);
  }

  @Override
  public CartComm iDup() throws MPIException {
    return startDuplicateInto(blank());
  }

  @Override
  public CartComm dupWithInfo(Info info) throws MPIException {
    return duplicateInto(blank(), info);
  }

  private CartComm blank() {
    return new CartComm(null, guard.handler);
  }

  /** Replaces the zeros in {@code dims}: {@code MPI_Dims_create}. */
  public static void createDims(int nnodes, int[] dims) throws MPIException {
    System.arraycopy(
        Guard.global().get(() -> dev.cohort.mpi.CartComm.dims(nnodes, dims)),
        0,
        dims,
        0,
        dims.length);
  }

  /** {@code MPI_Cart_get}. */
  public CartParms getTopo() throws MPIException {
    return guard.get(() -> new CartParms(grid().dims(), grid().periods(), grid().coords()));
  }

  /** {@code MPI_Cart_rank}. */
  public int getRank(int[] coords) throws MPIException {
    return guard.get(() -> grid().rankAt(Lists.atMost(grid().dims().length, coords)));
  }

  /** {@code MPI_Cart_coords}. */
  public int[] getCoords(int rank) throws MPIException {
    return guard.get(() -> grid().coords(rank));
  }

  /** {@code MPI_Cart_shift}. */
  public ShiftParms shift(int direction, int disp) throws MPIException {
    var shift = guard.get(() -> grid().shift(direction, disp));
    return new ShiftParms(DIALECT.out(shift.source()), DIALECT.out(shift.destination()));
  }

  /** {@code MPI_Cart_sub}. */
  public CartComm sub(boolean[] remainDims) throws MPIException {
    return new CartComm(
        make(() -> grid().sub(Arrays.copyOf(remainDims, grid().dims().length))), guard.handler);
  }

  /** {@code MPI_Cart_map}. */
  public int map(int[] dims, boolean[] periods) throws MPIException {
    return DIALECT.placeIn(dims, getRank());
  }

  private dev.cohort.mpi.CartComm grid() {
    return (dev.cohort.mpi.CartComm) core();
  }
}
