package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** A view of one number in a buffer of {@link MPI#FLOAT_COMPLEX}. */
public final class FloatComplex {
  private final FloatBuffer parts;
  private final int real;

  private FloatComplex(FloatBuffer parts, int index) {
    this.parts = parts;
    real = 2 * index;
  }

  /** Returns the first number. */
  public static FloatComplex get(FloatBuffer buffer) {
    return get(buffer, 0);
  }

  /** Returns the number at an index. */
  public static FloatComplex get(FloatBuffer buffer, int index) {
    return new FloatComplex(buffer, index);
  }

  /** Returns the first number. */
  public static FloatComplex get(float[] buffer) {
    return get(buffer, 0);
  }

  /** Returns the number at an index. */
  public static FloatComplex get(float[] buffer, int index) {
    return new FloatComplex(FloatBuffer.wrap(buffer), index);
  }

  /** Returns the first number. */
  public static FloatComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /** Returns the number at an index. */
  public static FloatComplex get(ByteBuffer buffer, int index) {
    return new FloatComplex(buffer.asFloatBuffer(), index);
  }

  public float getReal() {
    return parts.get(real);
  }

  public float getImag() {
    return parts.get(real + 1);
  }

  public void putReal(float value) {
    parts.put(real, value);
  }

  public void putImag(float value) {
    parts.put(real + 1, value);
  }

  /** Returns the buffer from this number on. */
  public FloatBuffer getBuffer() {
    return MPI.slice(parts, real);
  }
}
