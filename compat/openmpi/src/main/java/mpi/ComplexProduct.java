package mpi;

import java.nio.ByteBuffer;

/** {@link MPI#PROD} on complex numbers, which Cohort knows only as pairs of reals. */
final class ComplexProduct extends UserFunction {
  @Override
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
    int part = datatype.element.bytes;
    for (int real = 0; real < in.limit(); real += 2 * part) {
      double a = get(in, real, part);
      double b = get(in, real + part, part);
      double c = get(inOut, real, part);
      double d = get(inOut, real + part, part);
      put(inOut, real, part, a * c - b * d);
      put(inOut, real + part, part, a * d + b * c);
    }
  }

  private static double get(ByteBuffer numbers, int at, int bytes) {
    return bytes == Float.BYTES ? numbers.getFloat(at) : numbers.getDouble(at);
  }

  private static void put(ByteBuffer numbers, int at, int bytes, double value) {
    if (bytes == Float.BYTES) {
      numbers.putFloat(at, (float) value);
    } else {
      numbers.putDouble(at, value);
    }
  }
}
