package mpi;

/** The partners in a shift: {@code MPI_Cart_shift}. */
public class ShiftParms {
  public int rank_source;
  public int rank_dest;

  ShiftParms(dev.cohort.mpi.CartComm.Shift shift) {
    rank_source = MPI.DIALECT.out(shift.source());
    rank_dest = MPI.DIALECT.out(shift.destination());
  }
}
