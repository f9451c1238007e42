package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** A view of one number in a buffer of {@link MPI#DOUBLE_COMPLEX}. */
public final class DoubleComplex {
  private final DoubleBuffer parts;
  private final int real;

  private DoubleComplex(DoubleBuffer parts, int index) {
    this.parts = parts;
    real = 2 * index;
  }

  /** Returns the first number. */
  public static DoubleComplex get(DoubleBuffer buffer) {
    return get(buffer, 0);
  }

  /** Returns the number at an index. */
  public static DoubleComplex get(DoubleBuffer buffer, int index) {
    return new DoubleComplex(buffer, index);
  }

  /** Returns the first number. */
  public static DoubleComplex get(double[] buffer) {
    return get(buffer, 0);
  }

  /** Returns the number at an index. */
  public static DoubleComplex get(double[] buffer, int index) {
    return new DoubleComplex(DoubleBuffer.wrap(buffer), index);
  }

  /** Returns the first number. */
  public static DoubleComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /** Returns the number at an index. */
  public static DoubleComplex get(ByteBuffer buffer, int index) {
    return new DoubleComplex(buffer.asDoubleBuffer(), index);
  }

  public double getReal() {
    return parts.get(real);
  }

  public double getImag() {
    return parts.get(real + 1);
  }

  public void putReal(double value) {
    parts.put(real, value);
  }

  public void putImag(double value) {
    parts.put(real + 1, value);
  }

  /** Returns the buffer from this number on. */
  public DoubleBuffer getBuffer() {
    return MPI.slice(parts, real);
  }
}
