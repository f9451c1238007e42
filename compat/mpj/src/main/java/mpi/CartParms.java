package mpi;

/** A grid, and the caller's place in it: {@code MPI_Cart_get}. */
public class CartParms {
  public int[] dims;
  public boolean[] periods;
  public int[] coords;

  CartParms(dev.cohort.mpi.CartComm grid) {
    dims = grid.dims();
    periods = grid.periods();
    coords = grid.coords();
  }
}
