package mpi;

import org.jspecify.annotations.Nullable;

/** A communicator between two groups. */
public final class Intercomm extends Comm {
  Intercomm(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /** Returns one of Cohort's own intercommunicators in this API. Errors are thrown. */
  public static Intercomm of(dev.cohort.mpi.Comm comm) {
    if (!comm.isInter()) {
      throw new IllegalArgumentException("this is not an intercommunicator; use Intracomm.of");
    }
    return new Intercomm(comm, MPI.ERRORS_RETURN);
  }

  /** As {@link #dup}, with an unchecked exception. */
  @Override
  public Intercomm clone() {
    return Guard.unchecked(this::dup);
  }

  @Override
  public Intercomm dup() throws MPIException {
    return duplicateInto(blank(), MPI.INFO_NULL);
  }

  @Override
  public Intercomm iDup() throws MPIException {
    return startDuplicateInto(blank());
  }

  @Override
  public Intercomm dupWithInfo(Info info) throws MPIException {
    return duplicateInto(blank(), info);
  }

  private Intercomm blank() {
    return new Intercomm(null, guard.handler);
  }

  /** Returns a null communicator unless this job was spawned: {@code MPI_Comm_get_parent}. */
  public static Intercomm getParent() throws MPIException {
    return new Intercomm(MPI.COMM_WORLD.cohort().processes().parent(), MPI.ERRORS_ARE_FATAL);
  }

  /** {@code MPI_Comm_remote_size}. */
  public int getRemoteSize() throws MPIException {
    return cohort().remoteSize();
  }

  /** {@code MPI_Comm_remote_group}. */
  public Group getRemoteGroup() throws MPIException {
    return new Group(cohort().remoteGroup());
  }

  /** {@code MPI_Intercomm_merge}. */
  public Intracomm merge(boolean high) throws MPIException {
    return new Intracomm(guard.get(() -> core().merge(high)), guard.handler);
  }
}
