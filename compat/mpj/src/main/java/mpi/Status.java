package mpi;

/** What a receive or a probe found: {@code MPI_Status}. */
public class Status extends mpjdev.Status {
  private boolean cancelled;

  public Status() {}

  /** Makes a copy. */
  public Status(mpjdev.Status other) {
    source = other.source;
    tag = other.tag;
    index = other.index;
    count = other.count;
    numEls = other.numEls;
    countInBytes = other.countInBytes;
    cancelled = other instanceof Status status && status.cancelled;
  }

  /** Describes a message that was probed, or received as primitives of some bytes each. */
  static Status of(dev.cohort.mpi.Status found, int unit) {
    var status = new Status();
    status.source = MPI.DIALECT.out(found.source());
    status.tag = MPI.DIALECT.out(found.tag());
    status.cancelled = found.isCancelled();
    status.countInBytes = MPI.DIALECT.countOut(found.bytes());
    status.numEls = MPI.DIALECT.countOut(found.bytes() >> Integer.numberOfTrailingZeros(unit));
    status.count = MPI.DIALECT.countOut(found.count());
    return status;
  }

  static Status probed(dev.cohort.mpi.Status found) {
    Status status = of(found, 1);
    status.numEls = status.count;
    return status;
  }

  static Status ofObjects(dev.cohort.mpi.Status found, int objects, Datatype type) {
    Status status = of(found, 1);
    status.numEls = objects;
    status.count = status.Get_count(type);
    return status;
  }

  static Status empty() {
    var status = new Status();
    status.source = MPI.DIALECT.anySource();
    status.tag = MPI.DIALECT.anyTag();
    return status;
  }

  /** Returns the instances that came, or {@code MPI.UNDEFINED}: {@code MPI_Get_count}. */
  public int Get_count(Datatype datatype) throws MPIException {
    int elements = Get_elements(datatype);
    int size = datatype.Size();
    if (elements <= 0 || size == 0) {
      return elements == 0 ? 0 : MPI.DIALECT.undefined();
    }
    return elements % size == 0 ? elements / size : MPI.DIALECT.undefined();
  }

  /** Returns the array elements that came: {@code MPI_Get_elements}. */
  public int Get_elements(Datatype datatype) throws MPIException {
    // The bytes of a long message do not fit an int, but its elements do.
    if (datatype.isObjects() || countInBytes < 0) {
      return numEls;
    }
    return countInBytes % datatype.unit == 0
        ? countInBytes / datatype.unit
        : MPI.DIALECT.undefined();
  }

  /** {@code MPI_Test_cancelled}. */
  public boolean Test_cancelled() throws MPIException {
    return cancelled;
  }

  /** Leaves this to the garbage collector. */
  public void free() {}
}
