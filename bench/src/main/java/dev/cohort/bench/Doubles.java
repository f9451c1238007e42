package dev.cohort.bench;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Comm;
import dev.cohort.mpi.Datatype;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/** The memory of a buffer: an array, or a block of the shared heap. A run uses only one kind. */
sealed interface Doubles {
  VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;

  static Doubles allocate(Comm world, int count) {
    if (!System.getProperty("cohort.bench.buffers", "arrays").equals("shared")) {
      return new Array(new double[count]);
    }
    MemorySegment block = world.heap().allocate((long) count * Double.BYTES);
    return new Shared(block, Buf.of(block, Datatype.DOUBLE));
  }

  Buf<double[]> buf();

  double get(int index);

  void set(int index, double value);

  void fill(int from, int to, double value);

  DoubleVector vectorAt(int index);

  /** The C compiler vectorises this loop and the JIT does not, so it is written with vectors. */
  default long fold(int from, int to) {
    LongVector lanes = LongVector.zero(LongVector.SPECIES_PREFERRED);
    int i = from;
    for (; i <= to - SPECIES.length(); i += SPECIES.length()) {
      lanes = lanes.lanewise(XOR, vectorAt(i).reinterpretAsLongs());
    }
    long folded = lanes.reduceLanes(XOR);
    for (; i < to; i++) {
      folded ^= Double.doubleToRawLongBits(get(i));
    }
    return folded;
  }

  @SuppressWarnings("ArrayRecordComponent") // It is a view of that array.
  record Array(double[] values) implements Doubles {
    @Override
    public Buf<double[]> buf() {
      return Buf.of(values);
    }

    @Override
    public double get(int index) {
      return values[index];
    }

    @Override
    public void set(int index, double value) {
      values[index] = value;
    }

    @Override
    public void fill(int from, int to, double value) {
      Arrays.fill(values, from, to, value);
    }

    @Override
    public DoubleVector vectorAt(int index) {
      return DoubleVector.fromArray(SPECIES, values, index);
    }
  }

  record Shared(MemorySegment block, Buf<double[]> buf) implements Doubles {
    @Override
    public double get(int index) {
      return block.getAtIndex(JAVA_DOUBLE, index);
    }

    @Override
    public void set(int index, double value) {
      block.setAtIndex(JAVA_DOUBLE, index, value);
    }

    @Override
    public void fill(int from, int to, double value) {
      for (int i = from; i < to; i++) {
        set(i, value);
      }
    }

    @Override
    public DoubleVector vectorAt(int index) {
      return DoubleVector.fromMemorySegment(
          SPECIES, block, (long) index * Double.BYTES, ByteOrder.nativeOrder());
    }
  }
}
