package dev.cohort.mpi;

import dev.cohort.mpi.data.Operator;
import dev.cohort.mpi.data.Reducer;
import dev.cohort.mpi.data.TypeMap;
import dev.cohort.mpi.data.UserReducer;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An associative operator for reductions: {@code MPI_Op}. A user's operator gets its operands in
 * rank order unless it is declared {@link #commutative}, and may be called on any thread.
 *
 * @param <A> the type of array whose elements it combines
 */
@SuppressWarnings("ClassInitializationDeadlock") // Only this class makes a Predefined.
public abstract sealed class Op<A> {
  /** The sum of numbers; integers wrap around: {@code MPI_SUM}. */
  public static final Predefined SUM = new Predefined(Operator.SUM);

  /** The product of numbers; integers wrap around: {@code MPI_PROD}. */
  public static final Predefined PRODUCT = new Predefined(Operator.PRODUCT);

  /** The least of numbers, as {@link Math#min} has it: {@code MPI_MIN}. */
  public static final Predefined MIN = new Predefined(Operator.MIN);

  /** The greatest of numbers, as {@link Math#max} has it: {@code MPI_MAX}. */
  public static final Predefined MAX = new Predefined(Operator.MAX);

  /** Whether all booleans are true, or all integers other than 0: {@code MPI_LAND}. */
  public static final Predefined LOGICAL_AND = new Predefined(Operator.LOGICAL_AND);

  /** Whether any boolean is true, or any integer other than 0: {@code MPI_LOR}. */
  public static final Predefined LOGICAL_OR = new Predefined(Operator.LOGICAL_OR);

  /** Whether an odd number of booleans are true, or of integers other than 0: {@code MPI_LXOR}. */
  public static final Predefined LOGICAL_XOR = new Predefined(Operator.LOGICAL_XOR);

  /** The bits that all integers have: {@code MPI_BAND}. */
  public static final Predefined BITWISE_AND = new Predefined(Operator.BITWISE_AND);

  /** The bits that any integer has: {@code MPI_BOR}. */
  public static final Predefined BITWISE_OR = new Predefined(Operator.BITWISE_OR);

  /** The bits that an odd number of integers have: {@code MPI_BXOR}. */
  public static final Predefined BITWISE_XOR = new Predefined(Operator.BITWISE_XOR);

  /**
   * Of (value, index) pairs, the least value with the lowest index that has it. A pair is two
   * neighbours in a primitive array, a record of a number and an integer, or a type such as {@link
   * Datatype#DOUBLE_INT}: {@code MPI_MINLOC}.
   */
  public static final Predefined MINLOC = new Predefined(Operator.MINLOC);

  /** Like {@link #MINLOC}, for the greatest value: {@code MPI_MAXLOC}. */
  public static final Predefined MAXLOC = new Predefined(Operator.MAXLOC);

  /** Stores the origin's data, in a {@link Window} only: {@code MPI_REPLACE}. */
  public static final Predefined REPLACE = new Predefined("REPLACE", null);

  /** Leaves the target's data as it is, in a {@link Window} only: {@code MPI_NO_OP}. */
  public static final Predefined NO_OP = new Predefined("NO_OP", null);

  /**
   * A function on whole instances of a datatype: {@code MPI_User_function}.
   *
   * @param <A> the type of array that holds them
   */
  @FunctionalInterface
  public interface Function<A> {
    /**
     * Sets each instance in {@code inOut} to {@code in op inOut}. Both arrays hold {@code count}
     * instances, laid out by the call's datatype from index 0; if the type has negative
     * displacements, index 0 is its lowest element.
     */
    void combine(A in, A inOut, int count);
  }

  private Op() {}

  /** Returns an operator on each int: {@code MPI_Op_create}. */
  public static Op<int[]> ofInts(IntBinaryOperator function) {
    return onWords(int.class, (a, b) -> function.applyAsInt((int) a, (int) b));
  }

  /** Returns an operator on each long: {@code MPI_Op_create}. */
  public static Op<long[]> ofLongs(LongBinaryOperator function) {
    return onWords(long.class, function);
  }

  /** Returns an operator on each double: {@code MPI_Op_create}. */
  public static Op<double[]> ofDoubles(DoubleBinaryOperator function) {
    return onWords(
        double.class,
        (a, b) ->
            Double.doubleToRawLongBits(
                function.applyAsDouble(Double.longBitsToDouble(a), Double.longBitsToDouble(b))));
  }

  /** Returns an operator on each record: {@code MPI_Op_create}. */
  @SuppressWarnings("unchecked") // The reducer makes arrays of this record.
  public static <R extends Record> Op<R[]> ofRecords(Class<R> record, BinaryOperator<R> function) {
    TypeMap each = Datatype.of(record).map;
    UserReducer.OnArrays loop =
        (in, inOut, count) -> {
          R[] left = (R[]) in;
          R[] right = (R[]) inOut;
          for (int i = 0; i < count; i++) right[i] = function.apply(left[i], right[i]);
        };
    return onElements(
        record,
        UserReducer.onArrays(record, each, loop, false),
        UserReducer.onArrays(record, each, loop, true));
  }

  /**
   * Returns an operator on whole instances of the call's datatype, such as matrices: {@code
   * MPI_Op_create}.
   */
  public static <A> Op<A> of(Class<A> arrayType, Function<A> function) {
    Class<?> component = DataChecks.component(ErrorClass.OP, "Op.of", arrayType);
    UserReducer.OnArrays typed =
        (in, inOut, count) -> function.combine(arrayType.cast(in), arrayType.cast(inOut), count);
    return new User<>(
        false,
        (type, commutative) -> {
          if (!type.fitsArrayOf(component, 0, 2)) throw mismatch(arrayType, type);
          return UserReducer.onArrays(component, type, typed, commutative);
        });
  }

  private static <A> Op<A> onWords(Class<?> primitive, LongBinaryOperator function) {
    int size = (int) TypeMap.of(primitive).size();
    return onElements(
        primitive,
        UserReducer.onWords(size, function, false),
        UserReducer.onWords(size, function, true));
  }

  private static <A> Op<A> onElements(Class<?> element, Reducer ordered, Reducer unordered) {
    return new User<>(
        false,
        (type, commutative) -> {
          if (!type.isMadeOf(element)) throw mismatch(element, type);
          return commutative ? unordered : ordered;
        });
  }

  private static MpiException mismatch(Class<?> wanted, TypeMap type) {
    return new MpiException(
        ErrorClass.OP,
        "an operator on " + wanted.getTypeName() + " does not apply to this datatype of " + type);
  }

  /** Returns this operator, with the promise that its operands may change places. */
  public abstract Op<A> commutative();

  /** Returns whether the operands may change places: {@code MPI_Op_commutative}. */
  public abstract boolean isCommutative();

  /**
   * Sets {@code inOut} to {@code in op inOut}, element by element, on this rank alone: {@code
   * MPI_Reduce_local}. The buffers hold the same primitives, and do not overlap.
   */
  public final <B extends A> void reduceLocal(Buf<B> in, Buf<B> inOut) {
    LocalCalls.reduce("reduceLocal", this, in, inOut);
  }

  /** Binds this operator to a type, or throws if it does not apply. */
  abstract Reducer reducer(TypeMap type);

  /** Returns a predefined reducer of a plain type's elements, if one is at hand with no checks. */
  @Nullable Reducer plainReducer(TypeMap type) {
    return null;
  }

  /** One of the standard's operators, which apply to several types of data. */
  public static final class Predefined extends Op<Object> {
    private final String name;
    private final @Nullable Operator operator;

    private Predefined(Operator operator) {
      this(operator.name(), operator);
    }

    private Predefined(String name, @Nullable Operator operator) {
      this.name = name;
      this.operator = operator;
    }

    @Override
    public Predefined commutative() {
      return this;
    }

    @Override
    public boolean isCommutative() {
      return true;
    }

    @Override
    Reducer reducer(TypeMap type) {
      if (operator == null) {
        throw new MpiException(ErrorClass.OP, "operator " + name + " is only for windows");
      }
      return operator.reducer(type);
    }

    @Override
    @Nullable Reducer plainReducer(TypeMap type) {
      return operator == null ? null : operator.knownOnElements(type);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private interface Binder {
    Reducer bind(TypeMap type, boolean commutative);
  }

  private static final class User<A> extends Op<A> {
    private final boolean commutative;
    private final Binder binder;

    User(boolean commutative, Binder binder) {
      this.commutative = commutative;
      this.binder = binder;
    }

    @Override
    public Op<A> commutative() {
      return new User<>(true, binder);
    }

    @Override
    public boolean isCommutative() {
      return commutative;
    }

    @Override
    Reducer reducer(TypeMap type) {
      return binder.bind(type.operand(), commutative);
    }

    @Override
    public String toString() {
      return "a user's operator";
    }
  }
}
