package mpi;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operator for reductions: {@code MPI_Op}. */
public class Op {
  /** The arrays of the base types, from number 1 on. */
  private static final List<Class<?>> ARRAYS =
      List.of(
          byte[].class,
          char[].class,
          short[].class,
          boolean[].class,
          int[].class,
          long[].class,
          float[].class,
          double[].class,
          byte[].class);

  private record Bound(Datatype type, dev.cohort.mpi.Op<Object> op) {}

  /** The number of a predefined operator, or what the constructor was given. */
  public int opCode;

  private final dev.cohort.mpi.@Nullable Op<Object> predefined;
  private final @Nullable User_function function;
  private final boolean commutes;

  /** The last use. Cohort plans a call only once if it gets the same operator again. */
  private @Nullable Bound bound;

  /** {@code MPI_Op_create}. */
  public Op(User_function function, boolean commute) throws MPIException {
    this(function, commute, -1);
  }

  /** The same with an {@link #opCode}. */
  public Op(User_function function, boolean commute, int opCode) throws MPIException {
    this.function = Objects.requireNonNull(function, "function");
    this.opCode = opCode;
    commutes = commute;
    predefined = null;
  }

  Op(dev.cohort.mpi.Op<Object> predefined, int opCode) {
    this.predefined = predefined;
    this.opCode = opCode;
    commutes = true;
    function = null;
  }

  /** Leaves this to the garbage collector: {@code MPI_Op_free}. */
  public void free() throws MPIException {}

  /** As {@link #free}. */
  @Override
  @SuppressWarnings({"removal", "Finalize"}) // Programs call it.
  public void finalize() throws MPIException {}

  /** Returns Cohort's operator for a type of primitives. */
  final dev.cohort.mpi.Op<Object> on(Datatype type) {
    return predefined != null ? predefined : bind(type);
  }

  @SuppressWarnings("unchecked") // Cohort checks that the arrays fit the datatype.
  private dev.cohort.mpi.Op<Object> bind(Datatype type) {
    Bound last = bound;
    if (last == null || last.type != type) {
      var arrays = (Class<Object>) ARRAYS.get(Math.max(type.baseType, 1) - 1);
      var op = dev.cohort.mpi.Op.of(arrays, (in, inOut, count) -> combine(in, inOut, count, type));
      last = new Bound(type, commutes ? op.commutative() : op);
      bound = last;
    }
    return last.op;
  }

  /**
   * Returns where the first instance is, in an array that begins with the type's lowest element.
   */
  static int origin(Datatype type) {
    return (int) Math.max(0, -type.core.trueLowerBound() / type.unit);
  }

  final void combine(Object in, Object inOut, int count, Datatype type) {
    function().Call(in, origin(type), inOut, origin(type), count, type);
  }

  final User_function function() {
    if (function == null) {
      throw new MpiException(ErrorClass.OP, predefined + " does not apply to MPI.OBJECT");
    }
    return function;
  }
}
