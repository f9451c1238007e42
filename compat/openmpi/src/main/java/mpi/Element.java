package mpi;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** The primitive that a datatype's sizes count, and whose arrays hold its data. */
enum Element {
  BYTE(byte[].class, dev.cohort.mpi.Datatype.BYTE),
  CHAR(char[].class, dev.cohort.mpi.Datatype.CHAR),
  SHORT(short[].class, dev.cohort.mpi.Datatype.SHORT),
  BOOLEAN(boolean[].class, dev.cohort.mpi.Datatype.BOOLEAN),
  INT(int[].class, dev.cohort.mpi.Datatype.INT),
  LONG(long[].class, dev.cohort.mpi.Datatype.LONG),
  FLOAT(float[].class, dev.cohort.mpi.Datatype.FLOAT),
  DOUBLE(double[].class, dev.cohort.mpi.Datatype.DOUBLE);

  final Class<?> arrayType;

  @SuppressWarnings("ImmutableEnumChecker") // A datatype is a value.
  final dev.cohort.mpi.Datatype<?> core;

  final int bytes;

  Element(Class<?> arrayType, dev.cohort.mpi.Datatype<?> core) {
    this.arrayType = arrayType;
    this.core = core;
    bytes = (int) core.size();
  }

  /** Returns the element of an array or an NIO buffer. */
  static Element of(Object buf) {
    return switch (buf) {
      case byte[] _, ByteBuffer _ -> BYTE;
      case char[] _, CharBuffer _ -> CHAR;
      case short[] _, ShortBuffer _ -> SHORT;
      case boolean[] _ -> BOOLEAN;
      case int[] _, IntBuffer _ -> INT;
      case long[] _, LongBuffer _ -> LONG;
      case float[] _, FloatBuffer _ -> FLOAT;
      case double[] _, DoubleBuffer _ -> DOUBLE;
      default ->
          throw new MpiException(
              ErrorClass.BUFFER,
              "a " + buf.getClass().getTypeName() + " is not a primitive array or an NIO buffer");
    };
  }

  Datatype named(String name) {
    return new Datatype(core, this, name);
  }
}
