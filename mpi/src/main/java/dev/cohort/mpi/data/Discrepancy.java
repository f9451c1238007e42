package dev.cohort.mpi.data;

import org.jspecify.annotations.Nullable;

/** The first primitive in which two results of an operator differ, and its operands there. */
public record Discrepancy(String left, String right, String one, String other) {
  /** Processors, and two ways to write one formula, may round differently. */
  private static final double FLOAT_TOLERANCE = 1e-3;

  private static final double DOUBLE_TOLERANCE = 1e-6;

  /**
   * Compares two results in a span that begins with the left and then the right operand.
   *
   * @param bytes the size of each of the four
   * @return null if they differ by no more than rounding
   */
  public static @Nullable Discrepancy find(
      TypeMap type, Span span, long oneAt, long otherAt, long bytes) {
    for (long at = 0; at < bytes; ) {
      Primitive primitive = type.signature.primitiveAt(at);
      long one = span.packWord(oneAt + at, primitive.size);
      long other = span.packWord(otherAt + at, primitive.size);
      if (one != other) {
        long left = span.packWord(at, primitive.size);
        long right = span.packWord(bytes + at, primitive.size);
        if (!primitive.isFloating() || !areClose(primitive, left, right, one, other)) {
          return new Discrepancy(
              text(primitive, left),
              text(primitive, right),
              text(primitive, one),
              text(primitive, other));
        }
      }
      at += primitive.size;
    }
    return null;
  }

  private static boolean areClose(Primitive type, long left, long right, long one, long other) {
    double a = type.real(one);
    double b = type.real(other);
    if (!Double.isFinite(a) || !Double.isFinite(b)) {
      return Double.compare(a, b) == 0;
    }
    double scale = Math.max(size(type, one), Math.max(size(type, left), size(type, right)));
    return Math.abs(a - b)
        <= scale * (type == Primitive.FLOAT ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE);
  }

  private static double size(Primitive type, long bits) {
    double number = type.real(bits);
    return Double.isFinite(number) ? Math.abs(number) : 0;
  }

  private static String text(Primitive type, long bits) {
    return switch (type) {
      case FLOAT -> Float.toString(Float.intBitsToFloat((int) bits));
      case DOUBLE -> Double.toString(Double.longBitsToDouble(bits));
      case BOOLEAN -> Boolean.toString(bits != 0);
      default -> Long.toString(type.extend(bits));
    };
  }
}
