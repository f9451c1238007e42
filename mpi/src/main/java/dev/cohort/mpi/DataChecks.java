package dev.cohort.mpi;

/** Checks on the arguments that describe data. */
final class DataChecks {
  private DataChecks() {}

  static long count(String what, long value) {
    if (value < 0) throw new MpiException(ErrorClass.COUNT, what + " " + value + " is negative");
    return value;
  }

  static void sameLength(String what, int length, String other, int otherLength) {
    if (length != otherLength) {
      throw new MpiException(
          ErrorClass.ARG, "there are " + length + " " + what + " for " + otherLength + " " + other);
    }
  }

  static void wholeOperands(long bytes, long unit) {
    if (bytes != unit && bytes % unit != 0) { // One operand, the commonest case, takes no division.
      throw new MpiException(
          ErrorClass.COUNT, bytes + " bytes are not whole operands of " + unit + " bytes");
    }
  }

  /** Returns the primitive or record that an array type holds. */
  static Class<?> component(ErrorClass errorClass, String call, Class<?> arrayType) {
    Class<?> component = arrayType.getComponentType();
    if (component == null || !(component.isPrimitive() || component.isRecord())) {
      throw failure(
          errorClass, call, arrayType.getTypeName() + " is not an array of primitives or records");
    }
    return component;
  }

  static MpiException failure(ErrorClass errorClass, String call, String message) {
    return new MpiException(errorClass, call + ": " + message);
  }

  /** Returns a failure with the name of the call in which it happened. */
  static MpiException in(String call, MpiException failure) {
    return new MpiException(
        failure.errorCode(), call + ": " + failure.getMessage(), failure.getCause());
  }
}
