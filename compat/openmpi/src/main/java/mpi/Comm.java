package mpi;

import dev.cohort.mpi.DistGraphComm;
import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import dev.cohort.mpi.ValueRequest;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A communicator: {@code MPI_Comm}. Its calls on data are in its superclasses. */
public non-sealed class Comm extends CommReductions implements Freeable, Cloneable {
  /** For {@link Intracomm#splitType}: {@code MPI_COMM_TYPE_SHARED}. */
  public static final int TYPE_SHARED = 0;

  final Attributes attributes = new Attributes();

  private @Nullable Request request;

  Comm(dev.cohort.mpi.@Nullable Comm core, Errhandler handler) {
    super(core, handler);
  }

  /** {@code MPI_Comm_size}. */
  public final int getSize() throws MPIException {
    try {
      return core().size();
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Comm_rank}. */
  public final int getRank() throws MPIException {
    try {
      return core().rank();
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** {@code MPI_Comm_group}. */
  public final Group getGroup() throws MPIException {
    return new Group(cohort().group());
  }

  /** {@code MPI_Comm_test_inter}. */
  public final boolean isInter() throws MPIException {
    return cohort().isInter();
  }

  /** {@code MPI_Comm_compare}. */
  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    return MPI.numberOf(comm1.cohort().compare(comm2.cohort()));
  }

  /** {@code MPI_Topo_test}. */
  public final int getTopology() throws MPIException {
    return switch (cohort()) {
      case dev.cohort.mpi.CartComm _ -> MPI.CART;
      case dev.cohort.mpi.GraphComm _ -> MPI.GRAPH;
      case DistGraphComm _ -> MPI.DIST_GRAPH;
      default -> MPI.UNDEFINED;
    };
  }

  /** As {@link #dup}, with an unchecked exception. */
  @Override
  public Comm clone() {
    return Guard.unchecked(this::dup);
  }

  /** {@code MPI_Comm_dup}. */
  public Comm dup() throws MPIException {
    return duplicateInto(blank(), MPI.INFO_NULL);
  }

  /** The result may be used once its {@link #getRequest} is complete: {@code MPI_Comm_idup}. */
  public Comm iDup() throws MPIException {
    return startDuplicateInto(blank());
  }

  /** {@code MPI_Comm_dup_with_info}. */
  public Comm dupWithInfo(Info info) throws MPIException {
    return duplicateInto(blank(), info);
  }

  private Comm blank() {
    return new Comm(null, guard.handler);
  }

  /** Returns the request of the {@link #iDup} that made this, if one did. */
  public final @Nullable Request getRequest() {
    return request;
  }

  /**
   * Joins two groups, whose leaders are both in this communicator: {@code MPI_Intercomm_create}.
   */
  public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return new Intercomm(
        localComm.guard.get(
            () ->
                localComm
                    .core()
                    .createIntercomm(localLeader, isNull() ? null : core(), remoteLeader, tag)),
        localComm.guard.handler);
  }

  /** {@code MPI_Comm_free}. */
  @Override
  public final void free() throws MPIException {
    end(dev.cohort.mpi.Comm::close);
  }

  /** {@code MPI_Comm_disconnect}. */
  public final void disconnect() throws MPIException {
    end(dev.cohort.mpi.Comm::disconnect);
  }

  private void end(Consumer<dev.cohort.mpi.Comm> how) throws MPIException {
    if (this == MPI.COMM_WORLD || this == MPI.COMM_SELF) {
      throw guard.raise(new MpiException(ErrorClass.COMM, getName() + " cannot be freed"));
    }
    guard.run(() -> how.accept(core()));
    become(null);
  }

  /** Ends the whole job: {@code MPI_Abort}. */
  @SuppressWarnings("DoNotCallSuggester") // It ends the job, and so never returns.
  public final void abort(int errorcode) throws MPIException {
    throw cohort().abort(errorcode, "abort(" + errorcode + ") was called");
  }

  /** {@code MPI_Comm_set_name}. */
  public final void setName(String name) throws MPIException {
    cohort().setName(name);
  }

  /** {@code MPI_Comm_get_name}. */
  public final String getName() throws MPIException {
    return cohort().name();
  }

  /** {@code MPI_Comm_set_info}. */
  public final void setInfo(Info info) throws MPIException {
    cohort().setInfo(Info.hintsOf(info));
  }

  /** {@code MPI_Comm_get_info}. */
  public final Info getInfo() throws MPIException {
    return new Info(cohort().info());
  }

  /** {@code MPI_Comm_create_keyval}. */
  public static int createKeyval() throws MPIException {
    return Attributes.createKey();
  }

  /** {@code MPI_Comm_free_keyval}. */
  public static void freeKeyval(int keyval) throws MPIException {
    Attributes.freeKey(keyval);
  }

  /** Keeps a copy of a serializable value: {@code MPI_Comm_set_attr}. */
  public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
    guard.run(() -> attributes.set(keyval, value));
  }

  /** Returns null if there is no value: {@code MPI_Comm_get_attr}. */
  public final @Nullable Object getAttr(int keyval) throws MPIException {
    return guard.<@Nullable Object>get(() -> attributes.get(keyval));
  }

  /** {@code MPI_Comm_delete_attr}. */
  public final void deleteAttr(int keyval) throws MPIException {
    guard.run(() -> attributes.delete(keyval));
  }

  /** {@code MPI_Comm_set_errhandler}. */
  public final void setErrhandler(Errhandler errhandler) throws MPIException {
    guard.handler = Objects.requireNonNull(errhandler);
  }

  /** {@code MPI_Comm_get_errhandler}. */
  public final Errhandler getErrhandler() throws MPIException {
    return guard.handler;
  }

  /** {@code MPI_Comm_call_errhandler}. */
  public void callErrhandler(int errorCode) throws MPIException {
    guard.call(errorCode);
  }

  final <C extends Comm> C duplicateInto(C copy, Info info) throws MPIException {
    copy.become(guard.get(() -> core().duplicate()));
    copy.attributes.copyFrom(attributes);
    copy.setInfo(info);
    return copy;
  }

  final <C extends Comm> C startDuplicateInto(C copy) throws MPIException {
    ValueRequest<dev.cohort.mpi.Comm> duplicate = guard.get(() -> core().duplicateAsync());
    copy.becomeLater(duplicate);
    copy.attributes.copyFrom(attributes);
    ((Comm) copy).request = new Request(duplicate, guard);
    return copy;
  }
}
