package mpi;

/** A communicator between two groups. */
public class Intercomm extends Comm {
  private Intercomm(dev.cohort.mpi.Comm core) {
    super(core);
  }

  /** Returns one of Cohort's own intercommunicators in this API. */
  public static Intercomm of(dev.cohort.mpi.Comm comm) {
    if (!comm.isInter()) {
      throw new MPIException("this is not an intercommunicator; use Intracomm.of");
    }
    return new Intercomm(comm);
  }

  /** {@code MPI_Comm_remote_size}. */
  public int Remote_size() throws MPIException {
    return core.remoteSize();
  }

  /** {@code MPI_Comm_remote_group}. */
  public Group Remote_group() throws MPIException {
    return new Group(core.remoteGroup());
  }

  /** {@code MPI_Intercomm_merge}. */
  public Intracomm Merge(boolean high) throws MPIException {
    return Intracomm.of(Errhandler.get(() -> core.merge(high)));
  }
}
