package dev.cohort.mpi.engine;

import static dev.cohort.mpi.data.TypeMap.ELEMENT_BITS;
import static dev.cohort.mpi.data.TypeMap.MIXED_ELEMENT;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;

/**
 * What a message says about itself, for its receive to check: the type of its elements in the low
 * bits, and above them a hash of the collective call that sent it, or else of its mixed type.
 */
public final class Signature {

  /** The low bits of a call's hash. The rest are its root, and its type if that is mixed. */
  public static final int OPERATION_BITS = 10;

  /** Above those, the bits of a root. The top two follow from the call's length. */
  public static final int ROOT_BITS = 16;

  /** What a collective call sends once it has failed. No call's hash has its low bits all zero. */
  static final int OPERATOR_FAILED = of(1 << 5, 0);

  static final int CALL_FAILED = of(2 << 5, 0);
  static final int RANK_LOST = of(3 << 5, 0);

  private Signature() {}

  /** Returns the signature that passes an error on to the ranks that depend on this one. */
  static int failed(MpiException error) {
    if (error.errorClass() == ErrorClass.PROC_ABORTED) {
      return RANK_LOST;
    }
    return error.errorClass() == ErrorClass.OP ? OPERATOR_FAILED : CALL_FAILED;
  }

  /** Joins a call's hash and a {@code TypeMap.element()}. */
  public static int of(int call, int element) {
    return call << ELEMENT_BITS | element;
  }

  /** Returns whether two collective calls agree, as far as their signatures can be compared. */
  static boolean isSameCall(int one, int other) {
    return differences(one, other) == 0;
  }

  /** Likewise, but for what follows from their lengths. */
  static boolean isSameKind(int one, int other) {
    return (differences(one, other) & ((1 << (OPERATION_BITS + ROOT_BITS)) - 1)) == 0;
  }

  private static int differences(int one, int other) {
    boolean comparable = (element(one) == MIXED_ELEMENT) == (element(other) == MIXED_ELEMENT);
    int differences = call(one) ^ call(other);
    return comparable ? differences : differences & ((1 << OPERATION_BITS) - 1);
  }

  public static int call(int signature) {
    return signature >>> ELEMENT_BITS;
  }

  public static int element(int signature) {
    return signature & ((1 << ELEMENT_BITS) - 1);
  }
}
