package dev.cohort.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;

/** A buffer of whole numbers: an array, or doubles in the shared heap. A run uses only one kind. */
@SuppressWarnings("ArrayRecordComponent") // Each is a view of its array.
sealed interface Elements {
  String KIND = System.getProperty("cohort.bench.buffers", "arrays");

  /** The bytes of an element. */
  int SIZE =
      switch (KIND) {
        case "bytes" -> Byte.BYTES;
        case "ints", "floats" -> Integer.BYTES;
        default -> Double.BYTES;
      };

  static Elements allocate(Comm world, int count) {
    return switch (KIND) {
      case "bytes" -> new Bytes(new byte[count]);
      case "ints" -> new Ints(new int[count]);
      case "floats" -> new Floats(new float[count]);
      case "shared" -> {
        MemorySegment block = world.heap().allocate((long) count * SIZE);
        yield new Shared(block, Buf.of(block, Datatype.DOUBLE));
      }
      default -> new Doubles(new double[count]);
    };
  }

  /** Returns a number as an element holds it. */
  static long narrow(long value) {
    return SIZE == Byte.BYTES ? (byte) value : value;
  }

  Buf<?> buf();

  long get(int index);

  void set(int index, long value);

  void fill(int from, int to, long value);

  LongVector wordsAt(int index);

  /** The C compiler vectorises this loop and the JIT does not, so it is written with vectors. */
  default long fold(int from, int to) {
    LongVector lanes = LongVector.zero(LongVector.SPECIES_PREFERRED);
    int step = LongVector.SPECIES_PREFERRED.vectorByteSize() / SIZE;
    int i = from;
    for (; i <= to - step; i += step) {
      lanes = lanes.lanewise(XOR, wordsAt(i));
    }
    long folded = i > from ? lanes.reduceLanes(XOR) : 0;
    for (; i < to; i++) {
      folded ^= get(i);
    }
    return folded;
  }

  record Doubles(double[] values) implements Elements {
    @Override
    public Buf<?> buf() {
      return Buf.of(values);
    }

    @Override
    public long get(int index) {
      return (long) values[index];
    }

    @Override
    public void set(int index, long value) {
      values[index] = (double) value;
    }

    @Override
    public void fill(int from, int to, long value) {
      Arrays.fill(values, from, to, (double) value);
    }

    @Override
    public LongVector wordsAt(int index) {
      return DoubleVector.fromArray(DoubleVector.SPECIES_PREFERRED, values, index)
          .reinterpretAsLongs();
    }
  }

  record Floats(float[] values) implements Elements {
    @Override
    public Buf<?> buf() {
      return Buf.of(values);
    }

    @Override
    public long get(int index) {
      return (long) values[index];
    }

    @Override
    public void set(int index, long value) {
      values[index] = (float) value;
    }

    @Override
    public void fill(int from, int to, long value) {
      Arrays.fill(values, from, to, (float) value);
    }

    @Override
    public LongVector wordsAt(int index) {
      return FloatVector.fromArray(FloatVector.SPECIES_PREFERRED, values, index)
          .reinterpretAsLongs();
    }
  }

  record Ints(int[] values) implements Elements {
    @Override
    public Buf<?> buf() {
      return Buf.of(values);
    }

    @Override
    public long get(int index) {
      return values[index];
    }

    @Override
    public void set(int index, long value) {
      values[index] = (int) value;
    }

    @Override
    public void fill(int from, int to, long value) {
      Arrays.fill(values, from, to, (int) value);
    }

    @Override
    public LongVector wordsAt(int index) {
      return IntVector.fromArray(IntVector.SPECIES_PREFERRED, values, index).reinterpretAsLongs();
    }
  }

  record Bytes(byte[] values) implements Elements {
    @Override
    public Buf<?> buf() {
      return Buf.of(values);
    }

    @Override
    public long get(int index) {
      return values[index];
    }

    @Override
    public void set(int index, long value) {
      values[index] = (byte) value;
    }

    @Override
    public void fill(int from, int to, long value) {
      Arrays.fill(values, from, to, (byte) value);
    }

    @Override
    public LongVector wordsAt(int index) {
      return ByteVector.fromArray(ByteVector.SPECIES_PREFERRED, values, index).reinterpretAsLongs();
    }
  }

  record Shared(MemorySegment block, Buf<?> buf) implements Elements {
    @Override
    public long get(int index) {
      return (long) block.getAtIndex(JAVA_DOUBLE, index);
    }

    @Override
    public void set(int index, long value) {
      block.setAtIndex(JAVA_DOUBLE, index, (double) value);
    }

    @Override
    public void fill(int from, int to, long value) {
      for (int i = from; i < to; i++) {
        set(i, value);
      }
    }

    @Override
    public LongVector wordsAt(int index) {
      return LongVector.fromMemorySegment(
          LongVector.SPECIES_PREFERRED, block, (long) index * SIZE, ByteOrder.nativeOrder());
    }
  }
}
