package mpi;

/** The function of an {@link Op}: {@code MPI_User_function}. */
public abstract class User_function {
  public User_function() {}

  /** Sets each of {@code count} instances in {@code inoutvec} to {@code invec op inoutvec}. */
  public abstract void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
      throws MPIException;
}
