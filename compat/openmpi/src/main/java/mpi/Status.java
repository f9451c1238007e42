package mpi;

import static mpi.MPI.DIALECT;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.Mpi;
import dev.cohort.mpi.MpiException;

/** What a receive, a probe or an access to a file did: {@code MPI_Status}. */
public final class Status {
  private final int source;
  private final int tag;
  private final int index;
  private long bytes;
  private boolean cancelled;

  Status(dev.cohort.mpi.Status found) {
    this(found, 0);
  }

  Status(dev.cohort.mpi.Status found, int index) {
    source = DIALECT.out(found.source());
    tag = DIALECT.out(found.tag());
    bytes = found.bytes();
    cancelled = found.isCancelled();
    this.index = index;
  }

  public int getSource() {
    return source;
  }

  public int getTag() {
    return tag;
  }

  /** Returns {@link MPI#SUCCESS}, since an operation that fails throws. */
  public int getError() {
    return MPI.SUCCESS;
  }

  /** Returns the request's place in the array, after a call that completes any or some. */
  public int getIndex() {
    return index;
  }

  /** {@code MPI_Get_count}. */
  public int getCount(Datatype datatype) throws MPIException {
    return DIALECT.countOut(ofBytes(bytes).count(Guard.global().get(datatype::core)));
  }

  /** {@code MPI_Get_elements}. */
  public int getElements(Datatype datatype) throws MPIException {
    return DIALECT.countOut(getElementsX(datatype).getCount());
  }

  /** {@code MPI_Get_elements_x}. */
  public Count getElementsX(Datatype datatype) throws MPIException {
    long elements = ofBytes(bytes).elements(Guard.global().get(datatype::core));
    return new Count(elements < 0 ? MPI.UNDEFINED : elements / parts(datatype));
  }

  /** {@code MPI_Status_set_elements}. */
  public void setElements(Datatype datatype, int count) throws MPIException {
    setElementsX(datatype, new Count(count));
  }

  /** {@code MPI_Status_set_elements_x}. */
  public void setElementsX(Datatype datatype, Count count) throws MPIException {
    bytes = Guard.global().get(() -> bytesOf(count.getCount() * parts(datatype), datatype.core()));
  }

  /** {@code MPI_Test_cancelled}. */
  public boolean isCancelled() throws MPIException {
    return cancelled;
  }

  /** {@code MPI_Status_set_cancelled}. */
  public void setCancelled(boolean flag) throws MPIException {
    cancelled = flag;
  }

  /** Returns how many of Cohort's primitives make one of the standard's elements. */
  private static int parts(Datatype type) {
    return type.complex ? 2 : 1;
  }

  /** Counts whole instances, and then steps through the last one. */
  private static long bytesOf(long elements, dev.cohort.mpi.Datatype<?> type) {
    long each = ofBytes(type.size()).elements(type);
    if (elements < 0 || (each == 0 && elements > 0)) {
      throw new MpiException(ErrorClass.COUNT, type + " cannot hold " + elements + " elements");
    }
    long bytes = elements / Math.max(each, 1) * type.size();
    while (ofBytes(bytes).elements(type) != elements) {
      bytes++;
    }
    return bytes;
  }

  static dev.cohort.mpi.Status ofBytes(long bytes) {
    return dev.cohort.mpi.Status.of(
        Mpi.ANY_SOURCE, Mpi.ANY_TAG, bytes, dev.cohort.mpi.Datatype.BYTE);
  }
}
