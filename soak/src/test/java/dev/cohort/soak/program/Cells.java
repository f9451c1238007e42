package dev.cohort.soak.program;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.cohort.mpi.Buf;
import dev.cohort.mpi.Datatype;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** A row of longs in a random kind of memory. The gaps around them must stay zero. */
final class Cells {
  enum Layout {
    PLAIN,
    SPACED,
    VECTOR,
    HALVES_SWAPPED;

    static Layout divisible(Dice dice) {
      return dice.pick(PLAIN, PLAIN, SPACED);
    }

    int place(int index, int count) {
      int half = count / 2;
      return switch (this) {
        case PLAIN -> index;
        case SPACED, VECTOR -> 2 * index;
        case HALVES_SWAPPED -> index < half ? count - half + 1 + index : index - half;
      };
    }

    Buf<long[]> view(Buf<long[]> all, long offset, int count) {
      Datatype<long[]> one = Datatype.LONG;
      long half = count / 2;
      return switch (this) {
        case PLAIN -> all.slice(offset, count);
        case SPACED -> all.at(offset, count, one.resized(0, 2 * Long.BYTES));
        case VECTOR -> all.at(offset, one.vector(count, 1, 2));
        case HALVES_SWAPPED ->
            all.at(
                offset,
                one.indexed(new long[] {half, count - half}, new long[] {count - half + 1, 0}));
      };
    }
  }

  private static final int MARGIN = 2;

  final Buf<long[]> buf;
  final int count;
  private final Step step;
  private final Layout layout;
  private final MemorySegment memory;
  private final ValueLayout.OfLong cell;

  Cells(Step step, int count, Layout layout) {
    this.step = step;
    this.count = count;
    this.layout = layout;
    int length = (layout == Layout.PLAIN ? count : 2 * count) + 2 * MARGIN;
    int kind = step.own.below(10);
    Buf<long[]> all;
    if (kind < 5) {
      long[] array = new long[length];
      memory = MemorySegment.ofArray(array);
      all = Buf.of(array);
    } else if (kind == 5) {
      ByteBuffer bigEndian = ByteBuffer.allocate(length * Long.BYTES);
      memory = MemorySegment.ofBuffer(bigEndian);
      all = Buf.of(bigEndian.asLongBuffer());
    } else {
      memory = kind < 8 ? inSharedHeap(step, length) : inArena(step, length);
      all = Buf.of(memory, Datatype.LONG);
    }
    cell = kind == 5 ? JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN) : JAVA_LONG;
    buf = layout.view(all, MARGIN, count);
  }

  private static MemorySegment inSharedHeap(Step step, int length) {
    MemorySegment block = step.comm.heap().allocate((long) length * Long.BYTES);
    step.atEnd(() -> step.comm.heap().free(block));
    return block;
  }

  private static MemorySegment inArena(Step step, int length) {
    if (step.own.oneIn(2)) {
      return Arena.ofAuto().allocate(JAVA_LONG, length);
    }
    Arena confined = Arena.ofConfined();
    step.atEnd(confined::close);
    return confined.allocate(JAVA_LONG, length);
  }

  Cells fill(IntToLongFunction values) {
    long[] image = image(values);
    MemorySegment.copy(image, 0, memory, cell, 0, image.length);
    return this;
  }

  /** Checks all cells and gaps. */
  void expect(String what, IntToLongFunction values) {
    long[] actual = memory.toArray(cell);
    long[] expected = image(values);
    int wrong = Arrays.mismatch(actual, expected);
    if (wrong >= 0) {
      step.expect(what + ", word " + wrong + " under " + buf, actual[wrong], expected[wrong]);
    }
  }

  private long[] image(IntToLongFunction values) {
    long[] image = new long[(int) (memory.byteSize() / Long.BYTES)];
    for (int i = 0; i < count; i++) {
      image[MARGIN + layout.place(i, count)] = values.applyAsLong(i);
    }
    return image;
  }
}
