package dev.cohort.mpi.data;

import dev.cohort.mpi.ErrorClass;
import dev.cohort.mpi.MpiException;
import java.lang.reflect.Array;
import java.util.function.LongBinaryOperator;

/** Runs a user's function, and reports what it throws as an error of the operator. */
public abstract sealed class UserReducer extends Reducer {
  /** Sets {@code right} to {@code left op right}, in arrays that hold some instances of a type. */
  @FunctionalInterface
  public interface OnArrays {
    /** Combines the arrays. */
    void combine(Object left, Object right, int count);
  }

  private UserReducer(long unit, boolean commutative) {
    super(unit, commutative, commutative ? USER + 1 : USER);
  }

  /** Returns a reducer that gives a function the bits of one primitive from each operand. */
  public static Reducer onWords(int size, LongBinaryOperator function, boolean commutative) {
    return new Words(size, function, commutative);
  }

  /** Returns a reducer that gives a function arrays in which instances lie as their type says. */
  public static Reducer onArrays(
      Class<?> component, TypeMap type, OnArrays function, boolean commutative) {
    return new Instances(component, type, function, commutative);
  }

  private static MpiException failure(RuntimeException cause) {
    return new MpiException(ErrorClass.OP, "the operator threw " + cause, cause);
  }

  private static final class Words extends UserReducer {
    /** So many bytes of each operand are copied at a time, to where a tight loop can take them. */
    private static final int BATCH = 2048;

    private static final int SHORTEST_BATCH = 128;

    private final LongBinaryOperator function;

    Words(int size, LongBinaryOperator function, boolean commutative) {
      super(size, commutative);
      this.function = function;
    }

    @Override
    public void combine(
        Span left, long leftAt, Span right, long rightAt, Span into, long intoAt, long bytes) {
      int size = (int) unit();
      long at = 0;
      if (bytes >= SHORTEST_BATCH) {
        long[] words = new long[2 * (int) Math.min(bytes, BATCH) / Long.BYTES];
        Span both = Span.over(words, (long) words.length * Long.BYTES);
        for (int count; (count = (int) Math.min(bytes - at, BATCH) / Long.BYTES) > 0; ) {
          long batch = (long) count * Long.BYTES;
          Span.copy(left, leftAt + at, both, 0, batch);
          Span.copy(right, rightAt + at, both, batch, batch);
          applyToHalves(words, count);
          Span.copy(both, 0, into, intoAt + at, batch);
          at += batch;
        }
      }
      for (; at < bytes; at += size) {
        long word = apply(left.packWord(leftAt + at, size), right.packWord(rightAt + at, size));
        into.unpackWord(intoAt + at, size, word);
      }
    }

    /** Combines the first words with as many after them. Each word is a long, or two ints. */
    private void applyToHalves(long[] words, int count) {
      for (int i = 0; i < count; i++) {
        long a = words[i];
        long b = words[count + i];
        words[i] =
            unit() == Long.BYTES
                ? apply(a, b)
                : Integer.toUnsignedLong((int) apply(a, b)) | apply(a >>> 32, b >>> 32) << 32;
      }
    }

    private long apply(long a, long b) {
      try {
        return function.applyAsLong(a, b);
      } catch (RuntimeException e) {
        throw failure(e);
      }
    }
  }

  private static final class Instances extends UserReducer {
    /** Roughly the most bytes in an array, unless a single instance is larger. */
    private static final long BATCH = 1 << 16;

    private final Class<?> component;
    private final TypeMap type;
    private final OnArrays function;

    Instances(Class<?> component, TypeMap type, OnArrays function, boolean commutative) {
      super(Math.max(1, type.size()), commutative);
      this.component = component;
      this.type = type;
      this.function = function;
    }

    @Override
    public void combine(
        Span left, long leftAt, Span right, long rightAt, Span into, long intoAt, long bytes) {
      // Instances that run backwards or into each other cannot share an array.
      boolean apart = type.extent() >= type.high(1) - type.low(1);
      long batch = unit() * (apart ? Math.max(1, BATCH / Math.max(unit(), type.extent())) : 1);
      for (long at = 0; at < bytes; at += batch) {
        int count = (int) (Math.min(batch, bytes - at) / unit());
        Object a = newArray(count);
        Object b = newArray(count);
        move(left, leftAt + at, a, count, false);
        move(right, rightAt + at, b, count, false);
        try {
          function.combine(a, b, count);
        } catch (RuntimeException e) {
          throw failure(e);
        }
        move(into, intoAt + at, b, count, true);
      }
    }

    /** The first instance is at index 0, unless it has elements below its own origin. */
    private long origin() {
      return Math.max(0, -type.low(1));
    }

    private Object newArray(int count) {
      long bytes = origin() + type.high(count);
      long length = component == byte.class ? bytes : bytes / type.elementSize();
      if (length != (int) length) {
        throw new MpiException(
            ErrorClass.OP, "an instance that spans " + bytes + " bytes does not fit in an array");
      }
      return Array.newInstance(component, (int) length);
    }

    private void move(Span span, long position, Object array, int count, boolean toSpan) {
      Span view = Workspace.current().operands;
      long bytes = count * unit();
      if (toSpan) {
        view.open(array, origin(), count, type, false, true);
        Span.copy(view, 0, span, position, bytes);
      } else {
        view.openToOverwrite(array, origin(), count, type, true);
        Span.copy(span, position, view, 0, bytes);
      }
      view.close(bytes);
    }
  }
}
