package mpi;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import org.jspecify.annotations.Nullable;

/** An operator for reductions: {@code MPI_Op}. */
public final class Op implements Freeable {
  private record Bound(Datatype type, dev.cohort.mpi.Op<Object> op) {}

  private final dev.cohort.mpi.@Nullable Op<Object> predefined;
  private final boolean commutes;
  private @Nullable UserFunction function;

  /** The last use. Cohort plans a call only once if it gets the same operator again. */
  private @Nullable Bound bound;

  /** {@code MPI_Op_create}. */
  public Op(UserFunction function, boolean commute) {
    this.function = function;
    commutes = commute;
    predefined = null;
  }

  Op(dev.cohort.mpi.Op<Object> predefined) {
    this.predefined = predefined;
    commutes = true;
  }

  /** {@code MPI_Op_commutative}. */
  public boolean isCommutative() {
    return commutes;
  }

  /** {@code MPI_Op_free}. */
  @Override
  public void free() throws MPIException {
    if (predefined != null) {
      throw Guard.global().raise(new MpiException(ErrorClass.OP, predefined + " cannot be freed"));
    }
    function = null;
    bound = null;
  }

  /** Returns whether this has been freed. */
  public boolean isNull() {
    return predefined == null && function == null;
  }

  /** Returns Cohort's operator for a datatype. */
  dev.cohort.mpi.Op<Object> on(Datatype type) {
    return predefined != null && !(type.complex && this == MPI.PROD) ? predefined : bind(type);
  }

  @SuppressWarnings("unchecked") // Bytes hold any datatype.
  private dev.cohort.mpi.Op<Object> bind(Datatype type) {
    Bound last = bound;
    if (last == null || last.type != type) {
      UserFunction bytes =
          this == MPI.PROD ? new ComplexProduct() : Guard.live(function, ErrorClass.OP, "operator");
      dev.cohort.mpi.Op<?> op =
          dev.cohort.mpi.Op.of(
              byte[].class, (in, inOut, count) -> combine(bytes, in, inOut, count, type));
      last = new Bound(type, (dev.cohort.mpi.Op<Object>) (commutes ? op.commutative() : op));
      bound = last;
    }
    return last.op;
  }

  private static void combine(
      UserFunction function, byte[] in, byte[] inOut, int count, Datatype type) {
    try {
      function.call(MPI.slice(in, 0), MPI.slice(inOut, 0), count, type);
    } catch (MPIException e) {
      throw new IllegalStateException(e);
    }
  }
}
