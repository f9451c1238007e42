package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.compat.Roles;
import dev.cohort.mpi.Deferred;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.ValueRequest;
import org.jspecify.annotations.Nullable;

/** What a {@link Comm} stands for. Its calls on data are in the subclasses. */
public abstract sealed class CommHandle permits CommMessages {
  final Guard guard;

  private dev.cohort.mpi.@Nullable Comm core;

  /** The duplicate that this will be, until its first use. */
  private @Nullable ValueRequest<dev.cohort.mpi.Comm> coming;

  CommHandle(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    this.core = core;
    guard = new Guard(handler);
  }

  /** Returns this same communicator in Cohort's own API. */
  public final dev.cohort.mpi.Comm cohort() throws MPIException {
    return guard.get(this::core);
  }

  /** Returns whether the caller was left out of this, or has freed it. */
  public final boolean isNull() {
    return core == null && coming == null;
  }

  final void become(dev.cohort.mpi.@Nullable Comm comm) {
    core = comm;
    coming = null;
  }

  final void becomeLater(ValueRequest<dev.cohort.mpi.Comm> duplicate) {
    coming = duplicate;
  }

  final dev.cohort.mpi.Comm core() {
    dev.cohort.mpi.Comm comm = core;
    return comm != null ? comm : arrive();
  }

  private dev.cohort.mpi.Comm arrive() {
    if (this == MPI.COMM_WORLD || this == MPI.COMM_SELF) {
      throw new MpiException(ErrorClass.OTHER, MPI.whyNotRunning());
    }
    core = Guard.live(coming, ErrorClass.COMM, "communicator").value();
    return core;
  }

  final Deferred<dev.cohort.mpi.Request> async() {
    return core().async();
  }

  final int partners() {
    return Roles.partners(core());
  }

  final boolean isRoot(int root) {
    return Roles.isRoot(core(), DIALECT.rankIn(root));
  }

  static boolean hasBlock(int root) {
    return Roles.hasBlock(DIALECT.rankIn(root));
  }
}
