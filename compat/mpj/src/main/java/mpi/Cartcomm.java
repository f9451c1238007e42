package mpi;

import dev.cohort.mpi.CartComm;

/** A communicator whose ranks lie on a grid. */
public class Cartcomm extends Intracomm {
  private final CartComm grid;

  Cartcomm(CartComm grid) {
    super(grid);
    this.grid = grid;
  }

  /** Replaces the zeros in {@code dims}: {@code MPI_Dims_create}. */
  public static void Dims_create(int nnodes, int[] dims) throws MPIException {
    System.arraycopy(Errhandler.get(() -> CartComm.dims(nnodes, dims)), 0, dims, 0, dims.length);
  }

  /** {@code MPI_Cart_get}. */
  public CartParms Get() throws MPIException {
    return new CartParms(grid);
  }

  /** {@code MPI_Cart_rank}. */
  public int Rank(int[] coords) throws MPIException {
    return Errhandler.get(() -> grid.rankAt(coords));
  }

  /** {@code MPI_Cart_coords}. */
  public int[] Coords(int rank) throws MPIException {
    return Errhandler.get(() -> grid.coords(rank));
  }

  /** {@code MPI_Cart_shift}. */
  public ShiftParms Shift(int direction, int disp) throws MPIException {
    return new ShiftParms(Errhandler.get(() -> grid.shift(direction, disp)));
  }

  /** {@code MPI_Cart_sub}. */
  public Cartcomm Sub(boolean[] remainDims) throws MPIException {
    return new Cartcomm(Errhandler.get(() -> grid.sub(remainDims)));
  }

  /** {@code MPI_Cart_map}. */
  public int Map(int[] dims, boolean[] periods) throws MPIException {
    return MPI.DIALECT.placeIn(dims, Rank());
  }

  /** {@code MPI_Topo_test}. */
  @Override
  public int Topo_test() throws MPIException {
    return MPI.CART;
  }
}
